"""Several chores in one continuous scene, each by the rules of its short task."""

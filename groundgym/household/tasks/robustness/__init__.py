"""Tasks in which things are moved, or the light changes, while the robot works."""

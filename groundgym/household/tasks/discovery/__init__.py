"""Touch the things that a request concerns."""

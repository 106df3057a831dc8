"""An example plugin. It imports neither task here, so that the question loads no simulator."""

"""Tasks with drawers, doors and knobs."""

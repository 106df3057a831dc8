"""Cloth: a MuJoCo flex, the assisted pinch that holds it, and measures of how it lies."""

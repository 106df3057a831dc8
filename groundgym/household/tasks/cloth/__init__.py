"""Tasks with a tablecloth or a brush."""

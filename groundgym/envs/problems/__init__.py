"""Problems: generating them, asking them of a given scene, and auditing them."""

"""Episodes that start where a grasp has just failed."""

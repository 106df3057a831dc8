"""Tasks that move things from one place to another. Each is a function that stages a `Chore`."""

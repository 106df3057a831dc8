"""What all training shares: the config, the folder and the held-out test."""

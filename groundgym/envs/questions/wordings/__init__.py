"""Queries put into words: `voice` does it, and the other files hold the sentences."""

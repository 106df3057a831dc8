"""Supervised training on worked solutions, on TRL."""

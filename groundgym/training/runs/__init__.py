"""Training from a config file, between two tests on held-out problems."""

from groundgym.training.runs.launch import load_config, train

__all__ = ["load_config", "train"]

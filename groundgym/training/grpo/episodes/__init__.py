"""GRPO over whole episodes, which a model plays by calling tools."""

"""Tabletop questions across frames, which no single frame answers."""

"""Worked solutions: the steps from what the pictures show to the answer."""

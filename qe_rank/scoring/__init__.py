"""Scores, flags and comparisons for users' own translations."""

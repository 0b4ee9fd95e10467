"""Scorers: a tuple of texts goes in, one number comes out."""

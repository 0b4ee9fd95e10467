"""Correlations, gains and their significance."""

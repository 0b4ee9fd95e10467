"""Measures of a translation against its reference."""

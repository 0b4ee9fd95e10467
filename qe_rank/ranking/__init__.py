"""Candidate groups, and ways to choose from them."""

"""Typed values, and what can be done with plain text: cutting it, checking it and naming its language."""

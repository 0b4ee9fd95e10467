"""Errors that a program makes in right translations, each with its place marked."""

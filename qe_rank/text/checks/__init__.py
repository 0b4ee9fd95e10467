"""Checks find the faults that need no model. Each is one class, and one file in conf/checks."""

"""File readers and corpora."""

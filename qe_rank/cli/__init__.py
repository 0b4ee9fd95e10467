"""The `qe-rank` command. Only this package changes process-wide state."""

"""The command line: the only code that sees a Hydra config."""

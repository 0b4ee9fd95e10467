"""Turns a Hydra config into objects and runs its jobs. No layer above this one sees a config."""

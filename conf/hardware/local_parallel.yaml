# @package _global_
# A sweep's jobs side by side on this machine, which share its cores evenly.
defaults:
  - override /hydra/launcher: joblib

hardware:
  accelerator: cpu

hydra:
  launcher:
    n_jobs: 2

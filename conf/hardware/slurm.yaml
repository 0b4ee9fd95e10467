# @package _global_
# Each job as one task of a Slurm array. QE_RANK_CACHE and the sweep's folder must be on a shared disk.
defaults:
  - override /hydra/launcher: submitit_slurm

hardware:
  accelerator: auto

hydra:
  mode: MULTIRUN # launchers serve sweeps only, so one job is a sweep of one
  launcher:
    partition: null
    gpus_per_node: 1
    cpus_per_task: 8
    mem_gb: 64
    timeout_min: 720
    max_num_timeout: 10 # a job that runs out of time is queued again, and resumes

# @package _global_
# What each kind of data gives a word-level estimator, in small runs over a frozen backbone, on dev.
defaults:
  - /data/wmt22/mqm@_global_.data.parts.wmt22_mqm
  - /data/wmt22/da@_global_.data.parts.wmt22_da
  - /data/wmt22/critical@_global_.data.parts.wmt22_critical
  - /data/demetr@_global_.data.parts.demetr
  - override /experiment: qe_frozen

evaluate_on: [dev]
data:
  limit: { test: 0 }
  parts:
    made_up: { limit: { train: 12000 } }
    mlqe: { limit: { train: 1100 } }
    mqm: { limit: { train: 1100 } }
    bio: { limit: { train: 500 } }
    wmt22_mqm: { limit: { dev: 1200 } }
    wmt22_da: { pairs: [en-cs], limit: { dev: 400 } }
    wmt22_critical: { limit: { dev: 600 } }
    demetr: { limit: { dev: 1000 } }
estimator:
  train_failures: 0
trainer:
  max_epochs: 2
  batch_size: 64

hydra:
  mode: MULTIRUN
  sweeper:
    params:
      ablation: none,no_made_up,no_mlqe,no_mqm

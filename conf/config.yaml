# `qe-rank train ... --cfg job` prints the result of composing this with any overrides.
defaults:
  - _self_
  - backbone: bert
  - backbone@second_backbone: null
  - head: bilstm
  - data: mlqe/en-de
  - loss: mse
  - optimizer: adamw
  - trainer: default
  - callbacks: null
  - hardware: auto
  - logger: local
  - paraphraser: humarin
  - translator: flan-t5-small
  - metric: chrf
  - metric@second_metric: bleu
  - selector: cascade
  - checks: [numbers, markup, untranslated, language, omission, addition]
  - experiment: null
  - ablation: null
  - sweep: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

task: estimator # or input_ranker, output_ranker, both_rankers
seed: 0
evaluate_on: [test]
objective: null # the key of metrics.json that a job returns to a sweeper; null is the task's main measure on dev

backbone:
  _target_: qe_rank.models.backbone.Backbone
  frozen: true
  cache: true # keep a frozen backbone's states on disk
  revision: null
  max_length: null # the backbone's own limit
  layers: null # cut the model after this many
  tuned_layers: 0 # the top layers that train although the backbone is frozen
  adapter_rank: null # with a number, they train low-rank adapters, and only those are saved
  read_source: true # false is a control: the model sees only the other texts
  precision: null # of the frozen layers: float32, bfloat16 or int8. null is a saved model's own, or float32

data:
  limit: { train: null, dev: null, test: null }

estimator:
  _target_: qe_rank.experiments.tasks.estimation.EstimatorOptions
  labels: raw # or z: train on z-scores, put on each pair's own scale
  train_failures: 0 # made-up gross failures of each kind to train on
  test_failures: 0 # and to test on
  experts_from: null # a run of qe_mlqe, whose frozen experts head=words builds on
  rivals: 1 # this many translations of one source share a training batch
  bad_under: 70 # in the table of thresholds, the label (from 0 to 100) under which a row counts as bad

hardware:
  _target_: qe_rank.runtime.hardware.Hardware
  precision: auto
  devices: 1
  nodes: 1
  threads: null

# A saved model or `shipped`, which `train` starts from and `evaluate` judges.
# It may be a list of two rankers or, for `evaluate`, of estimators to average.
model: null

# Other systems to judge beside an estimator, on the last split of evaluate_on: +peers.NAME=FILE
peers: {}

# For `candidates`: the number of jobs to split into, and which of them this is.
shards: 1
shard: 0

hydra:
  output_subdir: null # each job writes .hydra/ itself, once it knows that the folder is its own
  run:
    dir: outputs/${hydra.job.name}
  sweep:
    dir: multirun/${hydra.job.name}

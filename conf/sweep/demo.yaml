# @package _global_
# Both papers' models with two losses, on the embedded sample.
hydra:
  mode: MULTIRUN
  sweeper:
    params:
      experiment: demo_estimator,demo_rankers
      loss: mse,pearson

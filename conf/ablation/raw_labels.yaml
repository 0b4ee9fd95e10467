# @package _global_
# Train on the annotators' raw scores.
estimator:
  labels: raw

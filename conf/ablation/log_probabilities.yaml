# @package _global_
# Add the translator's token log-probabilities.
head:
  log_probabilities: true

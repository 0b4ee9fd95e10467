# The default of `translate` for a translator that cannot sample.
defaults:
  - vote
  - _self_

weights: { estimator: 1, first: 3 }
extras: [clauses, paraphrases]

# The default of `translate` for a translator that cannot sample.
defaults:
  - vote
  - _self_

weights: { paraphrases: 1, estimator: 1, first: 1 }
extras: [clauses, paraphrases]

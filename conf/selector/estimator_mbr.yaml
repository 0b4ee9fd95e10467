# The default of `rerank`.
defaults:
  - vote
  - _self_

weights: { estimator: 1, beams: 1 }

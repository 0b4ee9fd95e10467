# The default of `rerank`: the candidate that the estimator scores highest.
defaults:
  - vote
  - _self_

weights: { estimator: 1 }

# The beam that the estimator scores highest.
defaults:
  - vote
  - _self_

weights: { estimator: 1 }

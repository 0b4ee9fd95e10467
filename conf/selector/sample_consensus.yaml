# The default of `translate`. A wide pool is judged by its agreement with samples, then by the estimator.
defaults:
  - vote
  - _self_

weights: { samples: 1, estimator: 1 }
extras: [greedy, clauses, samples]
shortlist: 4

# The default of `translate`. The beams, and a translation clause by clause, are judged against samples.
defaults:
  - vote
  - _self_

weights: { samples: 1, estimator: 0.1 }
extras: [clauses]

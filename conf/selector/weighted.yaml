# Every voter that needs no ranker. `evaluate` fits their weights on dev, and prints them for `translate`.
defaults:
  - vote
  - _self_

weights: { beams: 0.1, samples: 1, paraphrases: 0.1, estimator: 0.5, length: 0.01, first: 0.1 }
extras: [greedy, clauses, samples, paraphrases]
fit: true

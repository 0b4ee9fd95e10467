# Minimum Bayes risk: the beam with the best chrF against the others.
defaults:
  - vote
  - _self_

weights: { beams: 1 }
beta: 2

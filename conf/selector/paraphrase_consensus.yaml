# The beam that agrees best with the other beams and with the paraphrases' translations.
defaults:
  - vote
  - _self_

weights: { beams: 1, paraphrases: 1 }
beta: 2

# A control: length alone buys chrF.
defaults:
  - vote
  - _self_

weights: { length: 1 }

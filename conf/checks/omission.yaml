# The translation has not lost its words, or a sentence.
omission:
  _target_: qe_rank.text.checks.omission.OmissionCheck
  ceiling: 40
  ratio: 0.4
  ratio_with_fewer_sentences: 0.9

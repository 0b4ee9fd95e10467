# The translation has no invented text, and no chat model's lead-in.
addition:
  _target_: qe_rank.text.checks.addition.AdditionCheck
  ceiling: 40
  ratio: 2.5

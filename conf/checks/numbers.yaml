# Numbers, dates, times and units keep their values.
numbers:
  _target_: qe_rank.text.checks.numbers.NumbersCheck
  ceiling: 50

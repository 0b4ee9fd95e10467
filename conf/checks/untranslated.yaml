# The source, or one of its sentences, does not come back as it was.
untranslated:
  _target_: qe_rank.text.checks.untranslated.UntranslatedCheck
  ceiling: 25

# The translation is in the target language, if that is known.
language:
  _target_: qe_rank.text.checks.language.LanguageCheck
  ceiling: 25
  letters: 20

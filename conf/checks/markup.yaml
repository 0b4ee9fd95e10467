# Placeholders, tags, inline codes, URLs and e-mail addresses are all kept.
markup:
  _target_: qe_rank.text.checks.markup.MarkupCheck
  ceiling: 60

# Paraphrases of English by rule, one for each recipe. The first recipe is the best fixed rule on IWSLT's dev set.
_target_: qe_rank.generation.edits.EditParaphraser
recipes:
  - [long_phrases]
  - [long_clauses]
  - [conjunctions]
  - [short_clauses]
  - [phrases]
  - [contractions]
  - [fillers, punctuation, sentences]
  - [contractions, fillers, punctuation, sentences, conjunctions]

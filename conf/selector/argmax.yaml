# The paper's choice, with whichever rankers model= names.
_target_: qe_rank.ranking.presets.rankers
margin: 0
drift: null

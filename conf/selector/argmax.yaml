# The paper's choice, with whichever rankers model= names.
_target_: qe_rank.ranking.rankers.Rankers
margin: 0
drift: null

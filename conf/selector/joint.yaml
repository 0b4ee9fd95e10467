_target_: qe_rank.ranking.selectors.Joint
input_weight: 1.0 # 0 leaves the choice to the output ranker

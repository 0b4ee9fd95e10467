_target_: qe_rank.ranking.selectors.Cascade

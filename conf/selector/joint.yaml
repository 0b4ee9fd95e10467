# The best of all beams of all paraphrases, by the sum of both rankers' standardised scores.
_target_: qe_rank.ranking.presets.rankers
input_weight: 1.0 # 0 leaves the choice to the output ranker
paper_table: true

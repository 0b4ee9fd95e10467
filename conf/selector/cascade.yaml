# The paper's way for both rankers to choose: the best paraphrase, then the best of its beams.
_target_: qe_rank.ranking.presets.rankers
paper_table: true

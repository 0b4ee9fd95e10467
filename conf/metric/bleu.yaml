_target_: qe_rank.metrics.surface.Bleu

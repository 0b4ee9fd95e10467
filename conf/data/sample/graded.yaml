_target_: qe_rank.data.sample.GradedSample

_target_: qe_rank.models.losses.ListwiseLoss
temperature: 0.1 # divides the metric, taken on a scale of 0 to 1

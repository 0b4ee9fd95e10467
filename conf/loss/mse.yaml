_target_: qe_rank.models.losses.MseLoss

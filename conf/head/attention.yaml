_target_: qe_rank.models.heads.AttentionHead
sizes: [768, 256] # between three linear layers
dropout: 0.1

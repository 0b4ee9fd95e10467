_target_: qe_rank.models.heads.BiLstmHead
lstm_size: 128
sizes: [256, 128, 64] # between four linear layers
dropout: 0.1

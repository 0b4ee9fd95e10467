_target_: qe_rank.data.mlqe.Mlqe
train: [ru-en/train]
dev: [ru-en/dev]
test: [ru-en/test]

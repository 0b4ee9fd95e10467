_target_: qe_rank.data.mlqe.Mlqe
train: [ne-en/train]
dev: [ne-en/dev]
test: [ne-en/test]

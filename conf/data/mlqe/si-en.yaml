_target_: qe_rank.data.mlqe.Mlqe
train: [si-en/train]
dev: [si-en/dev]
test: [si-en/test]

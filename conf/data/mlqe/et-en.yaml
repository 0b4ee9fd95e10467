_target_: qe_rank.data.mlqe.Mlqe
train: [et-en/train]
dev: [et-en/dev]
test: [et-en/test]

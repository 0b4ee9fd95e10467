_target_: qe_rank.data.mlqe.Mlqe
train: [en-zh/train]
dev: [en-zh/dev]
test: [en-zh/test]

_target_: qe_rank.data.mlqe.Mlqe
train: [en-de/train]
dev: [en-de/dev]
test: [en-de/test]

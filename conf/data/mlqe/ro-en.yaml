_target_: qe_rank.data.mlqe.Mlqe
train: [ro-en/train]
dev: [ro-en/dev]
test: [ro-en/test]

# The paper's "en-zh train".
_target_: qe_rank.data.mlqe.Mlqe
train: [en-zh/train]
dev: [en-zh/dev]
test: [en-de/test, en-zh/test]

# The paper's "en-de train".
_target_: qe_rank.data.mlqe.Mlqe
train: [en-de/train]
dev: [en-de/dev]
test: [en-de/test, en-zh/test]

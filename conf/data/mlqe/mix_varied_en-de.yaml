# The paper's "varied dev + en-de dev". It trains on dev sets, so it validates on none.
_target_: qe_rank.data.mlqe.Mlqe
train: [ne-en/dev, ro-en/dev, et-en/dev, en-de/dev]
dev: []
test: [en-de/test, en-zh/test]

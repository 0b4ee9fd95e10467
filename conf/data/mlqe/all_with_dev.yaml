# For a last run, once every setting has been chosen on dev.
_target_: qe_rank.data.mlqe.Mlqe
train: [en-de/train, en-zh/train, ro-en/train, et-en/train, ne-en/train, si-en/train, ru-en/train,
        en-de/dev, en-zh/dev, ro-en/dev, et-en/dev, ne-en/dev, si-en/dev, ru-en/dev]
dev: []
test: [en-de/test, en-zh/test, ro-en/test, et-en/test, ne-en/test, si-en/test, ru-en/test]

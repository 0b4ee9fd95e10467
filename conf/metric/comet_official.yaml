# unbabel-comet itself, for any COMET model, from the environment that `make peers` builds.
_target_: qe_rank.metrics.comet_official.OfficialComet
name: Unbabel/wmt22-comet-da
label: comet
python: .venv-peers/bin/python

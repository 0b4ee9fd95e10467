# Unbabel's checkpoints, by hub name or folder, run in this process.
_target_: qe_rank.metrics.comet.Comet
name: Unbabel/wmt22-comet-da
label: comet
precision: float32 # int8 is faster on a CPU, and changes the scores a little

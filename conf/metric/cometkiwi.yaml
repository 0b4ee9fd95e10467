# Needs no reference. It is gated and non-commercial: accept its licence on the hub, then `hf auth login`.
defaults:
  - comet
  - _self_

name: Unbabel/wmt22-cometkiwi-da
label: cometkiwi

# @package _global_
# For qe_shipped: no direct assessments or post-editing tags, though the experts learned from the former.
data:
  parts: { mlqe: { weight: 0 } }

# @package _global_
# For qe_shipped: no direct assessments or post-editing tags.
data:
  parts: { mlqe: { weight: 0 } }

# @package _global_
# For qe_shipped: no made-up errors.
data:
  parts: { made_up: { weight: 0 } }

# @package _global_
# For qe_shipped: no MQM ratings, of news or of medical abstracts.
data:
  parts: { mqm: { weight: 0 }, bio: { weight: 0 } }

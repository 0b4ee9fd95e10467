# @package _global_
# The experiment as it stands, to set beside the others.

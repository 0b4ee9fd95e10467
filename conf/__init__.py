"""Hydra configuration, shipped as qe_rank.conf."""

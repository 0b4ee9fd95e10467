"""Translators, paraphrasers and the search that drives them."""

"""Choosing a translation: generators fill a source's pool, voters score it, and a selector chooses."""

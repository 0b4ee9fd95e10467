"""Word alignment by IBM Model 1 (Brown et al., 1993), run in both directions."""

from collections.abc import Sequence

import numpy as np

from qe_rank.data.made_up.words import Sentence, stem

ITERATIONS = 6
DIAGONAL = 2.0  # how strongly words at like places in their sentences are drawn together
UNALIGNED = 0.002  # the weight of a word's having no counterpart
SAME_SPELLING = 5  # how much likelier a link is between words that are spelt alike
CONFIDENCE = 0.3  # the least product of a link's probabilities in the two directions


def align(pairs: Sequence[tuple[Sentence, Sentence]]) -> list[list[tuple[int, int]]]:
    """For each pair of sentences, the indices of the words that very probably translate each other."""
    numbers: dict[str, int] = {}
    stems, lengths = [], []
    for side in zip(*pairs, strict=True):
        words = (stem(word) for sentence in side for word in sentence.words)
        stems.append(np.array([numbers.setdefault(word, len(numbers)) for word in words], dtype=np.int64))
        lengths.append(np.array([len(sentence.words) for sentence in side]))

    # One entry for each word of a first sentence with each word of its second.
    cells = lengths[0] * lengths[1]
    pair = np.repeat(np.arange(len(pairs)), cells)
    places = np.divmod(np.arange(cells.sum()) - (cells.cumsum() - cells)[pair], lengths[1][pair])
    tokens = [(length.cumsum() - length)[pair] + at for length, at in zip(lengths, places, strict=True)]
    first, second = stems[0][tokens[0]], stems[1][tokens[1]]
    entry = np.unique(first * len(numbers) + second, return_inverse=True)[1]
    distance = abs((places[0] + 0.5) / lengths[0][pair] - (places[1] + 0.5) / lengths[1][pair])
    prior = np.exp(-DIAGONAL * distance) * np.where(first == second, SAME_SPELLING, 1)

    agreement = _posterior(entry, first, tokens[1], prior) * _posterior(entry, second, tokens[0], prior)
    links: list[list[tuple[int, int]]] = [[] for _ in pairs]
    for number, one, other in np.stack([pair, *places], 1)[agreement > CONFIDENCE].tolist():
        links[number].append((one, other))
    return links


def _posterior(entry: np.ndarray, given: np.ndarray, token: np.ndarray, prior: np.ndarray) -> np.ndarray:
    """For each cell, the probability that the word `given` produced `token`, by expectation-maximisation."""
    translation = np.ones(len(entry))
    for _ in range(ITERATIONS):
        weight = translation * prior
        posterior = weight / (np.bincount(token, weight)[token] + UNALIGNED)
        # The added 1 keeps a rare word from claiming all its neighbours (Moore, 2004).
        translation = np.bincount(entry, posterior)[entry] / (np.bincount(given, posterior)[given] + 1)
    return posterior

"""Between spans of characters and tags of tokens, in both directions."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import regex
from torch import Tensor

from qe_rank.models.tagger import OK, TAGS
from qe_rank.models.tokens import Tokens
from qe_rank.text.values import SEVERITIES, Label, Segment, Severity, Side, Span

UNKNOWN = -100  # the tag of a token that nobody judged, which torch's cross-entropy ignores
SIDES: tuple[Side, ...] = ("source", "translation")

# A span never ends inside one of these. In scripts without spaces, it may end after any token.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}"
WORD = regex.compile(rf"\d+(?:[.,]\d+)+|[\w--[{UNSPACED}]]+(?:['’][\w--[{UNSPACED}]]+)*|(?=\S)\X", regex.V1)


class Tagged(NamedTuple):
    """One segment's sequence, and the logits [tokens, 4] of its tags."""

    tokens: Tokens
    logits: Tensor


def tags_of(label: Label, tokens: Tokens) -> np.ndarray:
    """Return each token's right tag: that of the worst span that touches it."""
    tags = np.full(len(tokens.ids), UNKNOWN)
    if label.spans is None:
        return tags
    for side, place, offsets in zip(SIDES, tokens.places, tokens.offsets or (), strict=True):
        side_tags = tags[place.start : place.stop]
        if side == "translation" or label.source_marked:
            side_tags[:] = OK
        for span in label.spans:
            if span.side == side:
                touched = (offsets[:, 0] < span.end) & (offsets[:, 1] > span.start)
                side_tags[touched] = side_tags[touched].clip(min=TAGS.index(span.severity))
    return tags


def spans_of(tagged: Tagged, segment: Segment, threshold: float, *, at_least_one: bool) -> list[Span]:
    """Return the runs of words that are wrong with a probability of `threshold` or more.

    With `at_least_one`, the threshold falls as far as it must to take in the most doubtful word.
    """
    probabilities = tagged.logits.softmax(1).cpu().numpy()
    places = zip(SIDES, tagged.tokens.places, tagged.tokens.offsets or (), strict=True)
    words = {
        side: list(_words(getattr(segment, side), offsets, probabilities[place.start : place.stop]))
        for side, place, offsets in places
    }
    if at_least_one:
        threshold = min(threshold, max((word.doubt for side in SIDES for word in words[side]), default=1))
    spans: list[Span] = []
    for side in SIDES:
        runs: list[list[Word]] = [[]]
        for word in words[side]:
            if word.doubt >= threshold:
                runs[-1].append(word)
            elif runs[-1]:
                runs.append([])
        for run in filter(None, runs):
            start, end, worst = run[0].start, run[-1].end, max(run, key=lambda word: word.doubt)
            text = getattr(segment, side)[start:end]
            spans.append(Span(side, start, end, text, worst.severity))
    return spans


class Word(NamedTuple):
    start: int
    end: int
    doubt: float  # the probability that it is wrong
    severity: Severity  # the likeliest, if it is


def _words(text: str, offsets: np.ndarray, probabilities: np.ndarray) -> Iterator[Word]:
    """Yield the words that were read, each judged by its most doubtful token."""
    errors = np.zeros((len(text), len(TAGS)))
    for (start, end), tags in sorted(
        zip(offsets.tolist(), probabilities, strict=True), key=lambda x: -x[1][OK]
    ):
        errors[start:end] = tags
    doubts = errors[:, OK + 1 :].sum(1)
    for match in WORD.finditer(text):
        start, end = match.span()
        worst = start + doubts[start:end].argmax()
        if doubts[worst]:
            yield Word(start, end, float(doubts[worst]), SEVERITIES[errors[worst, OK + 1 :].argmax()])

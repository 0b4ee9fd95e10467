"""Errors that turn a statement into its denial, or a denial into a statement."""

import random
from functools import cache
from importlib import resources
from typing import Any

import regex
import yaml

from qe_rank.data.made_up.bitext import Bitext, Pair, capitalised
from qe_rank.data.made_up.edits import Edit, Kind
from qe_rank.data.made_up.words import Sentence
from qe_rank.data.spans import Range


class NegationRemoved(Kind):
    """Both sides have one negation, and one side loses it."""

    score = 20

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        here = _negations(pair.sentence, bitext.language.code)
        if len(here) != 1 or len(there := _negations(pair.counterpart, bitext.other_language.code)) != 1:
            return []
        (match, replacement), text = here[0], pair.sentence.text
        if replacement is None:
            return []
        new, end = match.expand(replacement), match.end()
        if match[0][0].isupper():  # the next letter now opens the sentence
            new, end = capitalised(new + text[end : end + 1]), end + 1
        partner = _negating_words(pair.counterpart, there[0][0])
        return [Edit(match.start(), end, new, partner, removes=True)]


class NegationAdded(Kind):
    """Neither side has a negation, and one side gains it."""

    score = 20

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        language, sentence = bitext.language, pair.sentence
        negated = _negations(sentence, language.code) or _negations(
            pair.counterpart, bitext.other_language.code
        )
        if negated or "?" in sentence.text or "？" in sentence.text:  # "Isn't it?" asks the same as "Is it?"
            return []
        rules = _rules().get(language.code, {})
        options = [
            _trimmed(match, match.expand(replacement))
            for pattern, replacement in rules.get("add", {}).items()
            for match in _compiled(pattern).finditer(sentence.text)
        ]
        if "words" in rules and (not options or chance.random() < 0.3):
            word = chance.choice(rules["words"])
            options = [
                Edit(end, end, f" {word}")
                for index, (_, end) in enumerate(sentence.ranges[:-1])
                if language.fits(word, *sentence.words[index : index + 2])
            ]
        return [chance.choice(options)] if options else []


def _negations(sentence: Sentence, language: str) -> list[tuple[regex.Match, str | None]]:
    """Each negation, with what replaces it. Where patterns overlap, the earlier one counts."""
    found: list[tuple[regex.Match, str | None]] = []
    for pattern, replacement in _rules().get(language, {}).get("remove", {}).items():
        for match in _compiled(pattern).finditer(sentence.text):
            if all(match.end() <= other.start() or other.end() <= match.start() for other, _ in found):
                found.append((match, replacement))
    return found


def _negating_words(sentence: Sentence, match: regex.Match) -> Range:
    """The words that a negation's pattern touches, less a verb that it takes in only to inflect it."""
    stop = match.start(1) if match.re.groups and match[0].endswith(f" {match[1]}") else match.end()
    ranges = [(start, end) for start, end in sentence.ranges if start < stop and end > match.start()]
    return (ranges[0][0], ranges[-1][1]) if ranges else match.span()


def _trimmed(match: regex.Match, new: str) -> Edit:
    """The edit that puts `new` in a match's place, as a mere insertion if it only adds a word."""
    if new.startswith(f"{match[0]} "):
        return Edit(match.end(), match.end(), new.removeprefix(match[0]))
    if new.endswith(f" {match[0]}"):
        return Edit(match.start(), match.start(), new.removesuffix(match[0]))
    return Edit(match.start(), match.end(), new)


_compiled = cache(regex.compile)


@cache
def _rules() -> dict[str, Any]:
    return yaml.safe_load((resources.files(__package__) / "negation.yaml").read_text(encoding="utf-8"))

"""Edits that leave a translation right. Without them, an estimator learns to spot editing and not errors."""

import random

import regex

from qe_rank.data.made_up.bitext import Bitext, Pair, capitalised
from qe_rank.data.made_up.edits import RIGHT, Edit, Kind, content_words, replace_word
from qe_rank.data.made_up.grammar import Typo

NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve"
DIGITS = {word: str(number) for number, word in enumerate(NUMBER_WORDS.split(), 2)}
FINAL_STOP = regex.compile(r"(?<=\w)[.。।]$")


class Synonym(Kind):
    """Another word with the same chief meaning, which fits between the same neighbours."""

    score, severity = RIGHT, None

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        language, sentence, options = bitext.language, pair.sentence, []
        for index in content_words(pair, bitext) if len(sentence.words) > 3 else []:
            old, meaning = sentence.words[index], pair.counterpart.words[pair.linked([index])[0]]
            options += [
                replace_word(pair, index, language.spelling(word))
                for word in bitext.sure_renderings(meaning)
                if word[:2] != old[:2] and bitext.chief_meaning(word) == meaning == bitext.chief_meaning(old)
                if language.fits(word, sentence.word(index - 1), sentence.word(index + 1))
            ]
        return [chance.choice(options)] if options else []


class Digits(Kind):
    """A number in digits on one side, and in a word on the other."""

    score, severity = RIGHT, None

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        for index, linked in pair.links:
            if digits := DIGITS.get(pair.sentence.words[index]) or DIGITS.get(pair.counterpart.words[linked]):
                return [replace_word(pair, index, digits)]
        return []


class SourceTypo(Typo):
    score, severity, sides = RIGHT, None, ("source",)


def restyled(source: str, translation: str, chance: random.Random) -> tuple[str, str]:
    """Now and then, the texts in other capitals or with no full stop. No character changes its place."""
    draw = chance.random()
    if draw < 0.03:
        styled = source.upper(), translation.upper()
    elif draw < 0.05:
        styled = source.lower(), translation.lower() if chance.random() < 0.5 else translation
    elif draw < 0.08 and len(source) < 60:
        styled = (
            FINAL_STOP.sub("", " ".join(map(capitalised, source.split(" ")))),
            FINAL_STOP.sub("", translation),
        )
    elif draw < 0.16:
        styled = FINAL_STOP.sub("", source), FINAL_STOP.sub("", translation) if draw < 0.14 else translation
    else:
        return source, translation
    moved = len(styled[0]) > len(source) or len(styled[1]) > len(translation)  # as when ß becomes SS
    return (source, translation) if moved else styled

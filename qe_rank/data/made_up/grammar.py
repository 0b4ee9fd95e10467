"""Errors of grammar and spelling, which leave the meaning to be guessed."""

import random

from qe_rank.data.made_up.bitext import Bitext, Pair
from qe_rank.data.made_up.edits import Edit, Kind, overlap, replace_word
from qe_rank.data.made_up.words import shared_start
from qe_rank.text.values import Severity, Side


class Inflection(Kind):
    """Another form of a word, or another function word, that the sample never has in that place."""

    score, sides = 66, ("translation",)
    severity: Severity | None = "minor"

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        language, sentence = bitext.language, pair.sentence
        index = chance.randrange(len(sentence.words))
        word = sentence.words[index]
        if len(sentence.words) < 3 or not language.space or word[0].isdigit():
            return []
        if word in language.function_words:
            options = sorted(language.function_words - {word})
            options.sort(key=lambda option: -language.likeness(word, option) - (option[0] == word[0]) / 4)
            options = options[:4]
        else:
            options = [form for form in language.forms.get(word[:4], []) if _differ_in_ending(word, form)]
        neighbours = sentence.word(index - 1), sentence.word(index + 1)
        options = [option for option in options if not language.fits(option, *neighbours)]
        return [replace_word(pair, index, language.spelling(chance.choice(options)))] if options else []


class BrokenGrammar(Inflection):
    """Several wrong forms in one sentence."""

    score, severity = 42, "major"

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        wanted = chance.randint(2, 3) + len(pair.sentence.words) // 12
        edits: list[Edit] = []
        for _ in range(4 * wanted):
            more = super().edit(pair, bitext, chance)
            if len(edits) < wanted and not overlap(edits + more):
                edits += more
        return edits if len(edits) > 1 else []


class WordOrder(Kind):
    """Shuffles a run of words."""

    score, severity, sides = 45, "major", ("translation",)

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        language, sentence = bitext.language, pair.sentence
        if len(sentence.words) < 5:
            return []
        size = chance.randint(4, len(sentence.words) - 1) if chance.random() < 0.3 else 4
        first = chance.randint(1, len(sentence.words) - size)
        order = chance.sample(range(first, first + size), size)
        if sum(order[at] + 1 != order[at + 1] for at in range(size - 1)) < 3:
            return []
        return [Edit(*sentence.cover(order), language.space.join(map(sentence.written, order)))]


class Typo(Kind):
    score = 76
    severity: Severity | None = "minor"
    sides: tuple[Side, ...] = ("translation",)

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        index = chance.randrange(len(pair.sentence.words))
        word = pair.sentence.written(index)
        if len(word) < 5 or not word.isalpha():
            return []
        at = chance.randint(1, len(word) - 2)
        slip = chance.choice([word[at + 1], word[at] * 2 + word[at + 1], word[at + 1] + word[at]])
        new = word[:at] + slip + word[at + 2 :]
        return (
            [] if new == word or new.lower() in bitext.language.counts else [replace_word(pair, index, new)]
        )


def _differ_in_ending(word: str, form: str) -> bool:
    shared = shared_start(word, form)
    return (
        form != word and max(len(word), len(form)) - shared <= min(3, shared / 2) and "'" not in word + form
    )

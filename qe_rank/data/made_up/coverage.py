"""Errors in which one side says more than the other.

What is cut from a translation is an omission. What is cut from a source is an addition to its translation,
and one that reads perfectly well.
"""

import random

import regex

from qe_rank.data.made_up.bitext import Bitext, Pair, capitalised
from qe_rank.data.made_up.edits import Edit, Kind, content_words, replace_word
from qe_rank.data.made_up.words import Sentence
from qe_rank.data.spans import Range

PUNCTUATION = regex.compile(r"[,;:.!?()，。；：！？、،।]")
TRIES = 40


class WordCut(Kind):
    score = 42

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        indices = [
            index
            for index in content_words(pair, bitext)
            if all(
                bitext.other_language.is_content(pair.counterpart.words[at]) for at in pair.linked([index])
            )
        ]
        if not indices or len(pair.sentence.words) < 2:
            return []
        index = chance.choice(indices)
        return [_cut(pair.sentence, index, index + 1, pair.partner(index))]


class PhraseCut(Kind):
    """Cuts a phrase, a clause or a sentence whose translation stands together."""

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        sentence, count = pair.sentence, len(pair.sentence.words)
        stops = [index for index in range(1, count) if PUNCTUATION.search(sentence.gap(index))]
        if stops and chance.random() < 0.6:
            bounds = [0, *stops, count]
            at = chance.randrange(len(bounds) - 1)
            first, stop = bounds[at : at + 2]
        else:
            content = list(map(bitext.language.is_content, sentence.words))
            opening = [index for index in range(2, count) if content[index - 1] and not content[index]]
            if not opening:
                return []
            first = chance.choice(opening)
            stop = chance.choice([index for index in sorted({*opening, *stops, count}) if index > first][:3])
        linked = pair.linked(range(first, stop))
        if not 1 < stop - first <= 0.7 * count or len(linked) < (stop - first) / 3:
            return []
        others = set(pair.linked([*range(first), *range(stop, count)]))
        low, high = min(linked), max(linked) + 1
        if others.intersection(range(low, high)) or high - low > 2 * (stop - first):
            return []
        # Unlinked words up to a nearby mark of punctuation belong to the phrase too.
        edges = [0, len(pair.counterpart.words)]
        edges += [at for at in range(edges[1]) if PUNCTUATION.search(pair.counterpart.gap(at))]
        start, end = max(at for at in edges if at <= low), min(at for at in edges if at >= high)
        low = start if low - start < 4 and others.isdisjoint(range(start, low)) else low
        high = end if end - high < 4 and others.isdisjoint(range(high, end)) else high
        return [_cut(sentence, first, stop, pair.counterpart.cover([low, high - 1]))]


class WordAdded(Kind):
    """Adds a word that the language's sample has after the word before it, and before the word after it."""

    score = 45

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        language, sentence = bitext.language, pair.sentence
        for index in chance.choices(range(len(sentence.words)), k=4):
            before, after = sentence.word(index - 1), sentence.words[index]
            if not index or sentence.gap(index) != language.space or not language.is_content(after):
                continue
            slots = language.slots.get(after, [])
            for word, _ in chance.sample(slots, min(TRIES, len(slots))):
                rare = word and language.is_content(word) and language.counts[word] < language.size / 1500
                new = (
                    rare and word not in sentence.words and not bitext.may_mean(word, pair.counterpart.words)
                )
                if new and language.follows(before, word):
                    start = sentence.ranges[index][0]
                    return [Edit(start, start, language.spelling(word) + language.space)]
        return []


class PhraseAdded(Kind):
    """Adds the end of another sentence, or all of it."""

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        language, sentence, donor = bitext.language, pair.sentence, chance.choice(bitext.pairs).sentence
        if chance.random() < 0.35:
            if len(donor.words) > 14:
                return []
            if chance.random() < 0.5:
                return [Edit(len(sentence.text), len(sentence.text), language.space + donor.text)]
            lead = donor.text.rstrip(".") + ":" if chance.random() < 0.4 else donor.text
            return [Edit(0, 0, lead + language.space)]
        count = len(donor.words)
        starts = [
            at for at in range(max(1, count - 7), count - 1) if not language.is_content(donor.words[at])
        ]
        places = [at for at in range(len(sentence.words)) if PUNCTUATION.search(sentence.gap(at + 1))]
        if not starts or not places:
            return []
        end = sentence.ranges[chance.choice(places)][1]
        phrase = donor.text[slice(*donor.cover([chance.choice(starts), count - 1]))]
        return [Edit(end, end, language.space + phrase)]


class WordUntranslated(Kind):
    score, sides = 48, ("translation",)

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        if not (indices := content_words(pair, bitext)):
            return []
        index = chance.choice(indices)
        foreign = pair.counterpart.words[pair.linked([index])[0]]
        written = bitext.other_language.spelling(foreign)
        is_name = written.istitle() and bitext.language.spelling(pair.sentence.words[index]).istitle()
        if is_name or bitext.language.counts[foreign] > 1 or foreign[:3] == pair.sentence.words[index][:3]:
            return []
        return [replace_word(pair, index, written)]


class Unrelated(Kind):
    """Another sentence altogether, or a mere mark, which as a source makes systems invent text."""

    score = 3

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        others = [other.sentence.text for other in chance.choices(bitext.pairs, k=5)]
        text = min(others, key=lambda other: abs(len(other) - len(pair.sentence.text)))
        if chance.random() < 0.15:
            text = chance.choice([*"*#?.—•/", "--", "…", str(chance.randint(1, 99))])
        whole = (0, len(pair.counterpart.text))
        return [Edit(0, len(pair.sentence.text), text, whole)] if text != pair.sentence.text else []


def _cut(sentence: Sentence, first: int, stop: int, partner: Range | None) -> Edit:
    """The edit that removes the words from `first` up to `stop`, with one of the gaps beside them."""
    start, end = sentence.cover([first, stop - 1])
    if first == 0:
        after = sentence.ranges[stop][0]
        letter = sentence.text[after]
        letter = capitalised(letter) if sentence.text[start].isupper() else letter
        return Edit(start, after + 1, letter, partner, removes=True)
    if stop < len(sentence.words) and sentence.gap(first).strip() and not sentence.gap(stop).strip():
        return Edit(start, sentence.ranges[stop][0], "", partner)
    return Edit(sentence.ranges[first - 1][1], end, "", partner)

"""Errors in which a word gives way to another that fits the sentence and means something else."""

import random
from functools import cache
from importlib import resources

import regex

from qe_rank.data.made_up.bitext import Bitext, Pair, ends
from qe_rank.data.made_up.edits import Edit, Kind, content_words, opens_sentence, replace_word
from qe_rank.data.made_up.words import Language, Sentence, shared_start, stem

CANDIDATES = 24  # words that are compared for one place
COMMON = 3e-4  # a word with a larger share of the text is edited less often, so that rare ones get their turn
ENDINGS = ("", "s", "es", "d", "ed", "ing", "er", "r", "est", "st", "ly")
NEGATIVE_PREFIXES = ("un", "in", "im", "il", "ir", "dis", "non")


class Contrast(Kind):
    """Swaps a word for another of its line in `file`, a list in English.

    On the other side of a pair with English, the dictionary translates the swap.
    """

    file: str

    def alternatives(self, word: str, english: Language) -> list[str]:
        return _contrasts(self.file).get(word, [])

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        in_english = bitext.language.code == "en"
        english = bitext.language if in_english else bitext.other_language
        if english.code != "en":
            return []
        for index, linked in chance.sample(pair.links, len(pair.links)):
            word, meaning = pair.sentence.words[index], pair.counterpart.words[linked]
            listed = word if in_english else meaning
            options = self.alternatives(listed, english)
            if not options or chance.random() > COMMON * english.size / (english.counts[listed] + 1):
                continue
            options = [chance.choice(options)]
            if not in_english:
                options = bitext.sure_renderings(options[0])
                options = [option for option in options if bitext.meanings[option][meaning] < 2]
            if (options := [option for option in options if option != word]) and pair.partner(index):
                best = max(options, key=lambda option: min(2, shared_ending(option, word)))
                return [replace_word(pair, index, bitext.language.spelling(best))]
        return []


class Opposite(Contrast):
    file = "opposites.txt"

    def alternatives(self, word: str, english: Language) -> list[str]:
        """The listed opposites with the word's ending, or else the word with or without a negative prefix."""
        found = [
            opposite + ending
            for ending in ENDINGS
            if word.endswith(ending) and (not ending or len(word) > len(ending) + 2)
            for opposite in _contrasts(self.file).get(word.removesuffix(ending), [])
        ]
        if not found and len(word) > 5:
            found = [word.removeprefix(p) if word.startswith(p) else p + word for p in NEGATIVE_PREFIXES]
        return [option for option in found if option in english.counts]


class Sibling(Contrast):
    """Another number word, unit, date, colour, relative, pronoun and so on."""

    file = "siblings.txt"


class Neighbour(Kind):
    """A word that keeps the same company in the language, and shares no translation with the right one."""

    score = 35

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        if not (indices := content_words(pair, bitext)):
            return []
        language, sentence, index = bitext.language, pair.sentence, chance.choice(indices)
        word, before, after = sentence.words[index], sentence.word(index - 1), sentence.word(index + 1)
        slots = language.slots.get(word, [])
        seen = []
        for slot in [(before, after), *chance.sample(slots, min(8, len(slots)))]:
            fillers = language.fillers.get(slot, [])
            seen += chance.sample(fillers, min(CANDIDATES // 4, len(fillers)))
        taken = [*bitext.meanings.get(word, ()), *pair.counterpart.words]
        options = [
            option
            for option in dict.fromkeys(seen)
            if language.is_content(option) and option[:4] != word[:4] and option in bitext.meanings
            if not bitext.may_mean(option, taken)
        ]

        def fit(option: str) -> float:
            fluency = language.follows(before, option) + language.follows(option, after)
            same_case = language.spelling(option).istitle() == language.spelling(word).istitle()
            return (
                4 * language.likeness(word, option)
                + (fluency + min(2, shared_ending(option, word)) / 2) / 3
                + same_case
            )

        best = max(options[:CANDIDATES], key=fit, default=None)
        return [replace_word(pair, index, language.spelling(best))] if best else []


class Name(Kind):
    """Another person or place, which may be one that the sentence also names."""

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        language = bitext.language
        names = [index for index, linked in pair.links if _is_name(pair, bitext, index, linked)]
        names = [index for index in names if pair.partner(index)]
        if not names or len(language.names) < CANDIDATES:
            return []
        index = chance.choice(names)
        word = pair.sentence.words[index]
        if chance.random() > 3 * COMMON * language.size / (language.counts[word] + 1):
            return []
        options = chance.sample(language.names, CANDIDATES)
        if len(names) > 1 and chance.random() < 0.3:
            options = [pair.sentence.written(other) for other in names]
        options = [option for option in options if option[:3].lower() != word[:3]]
        best = max(options, key=lambda option: language.likeness(word, option.lower()), default=None)
        return [replace_word(pair, index, best)] if best else []


class Figure(Kind):
    """Another number, or another symbol for its unit."""

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        symbols = _contrasts("symbols.txt")
        pattern = r"\d+(?:[.,]\d+)*|\p{Sc}|(?<=\d ?)[%‰]|(?<=\d[ °]?|/)[a-zA-Zµμ]{1,4}\b"
        theirs = {
            match[0].replace(",", "."): match for match in regex.finditer(pattern, pair.counterpart.text)
        }
        found = [m for m in regex.finditer(pattern, pair.sentence.text) if m[0].replace(",", ".") in theirs]
        units = [match for match in found if match[0] in symbols]
        numbers = [match for match in found if match[0][0].isdigit()]
        if not (matches := units if units and chance.random() < 0.6 else numbers):
            return []
        match = chance.choice(matches)
        old, at = match[0], chance.choice([at for at, c in enumerate(match[0]) if c not in ".,"])
        options = symbols.get(old) or [
            old[:at] + str(chance.randint(1, 9)) + old[at + 1 :],
            old[:-1] + str(chance.randint(0, 9)),
            str(chance.randint(2, 10 ** min(4, len(old)))),
            old + "0" if old.isdigit() else regex.sub("[.,]", "", old),
        ]
        new = chance.choice(options)
        partner = theirs[old.replace(",", ".")].span()
        return [Edit(match.start(), match.end(), new, partner)] if new != old else []


class Swap(Kind):
    """Two like words change places, and so their roles."""

    score = 40

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        language, words = bitext.language, pair.sentence.words
        indices = [
            i for i, word in enumerate(words) if word not in language.function_words and pair.partner(i)
        ]
        if len(indices) < 2:
            return []
        first, second = sorted(chance.sample(indices, 2))
        numbers = words[first].isdigit() and words[second].isdigit()
        alike = numbers or (
            min(language.counts[words[first]], language.counts[words[second]]) > 8
            and language.likeness(words[first], words[second]) > 0.2
        )
        if not alike or second - first < 3 or stem(words[first]) == stem(words[second]):
            return []
        return [
            replace_word(pair, index, language.spelling(words[other]))
            for index, other in ((first, second), (second, first))
        ]


class MinimalPair(Kind):
    """A person's translation of a sentence that differs from the right one in a word or two."""

    score = 35

    def edit(self, pair: Pair, bitext: Bitext, chance: random.Random) -> list[Edit]:
        if not 1 < len(pair.sentence.words) < 12:
            return []
        near = bitext.by_ends.get(chance.choice(ends(pair.sentence)), [])
        for twin in chance.sample(near, min(CANDIDATES, len(near))):
            if not (here := _difference(pair.sentence, twin.sentence)):
                continue
            there = _difference(pair.counterpart, twin.counterpart)
            paraphrases = bitext.translations[pair.sentence.text] & bitext.translations[twin.sentence.text]
            if not there or paraphrases or (bool(here[0]), bool(here[1])) != (bool(there[0]), bool(there[1])):
                continue
            lost = [pair.counterpart.words[index] for index in there[0]]
            gained = [twin.sentence.words[index] for index in here[1]]
            if gained and any(bitext.may_mean(word, lost) for word in gained) and len(gained) >= len(here[0]):
                continue
            if gained and [word[:4] for word in gained] == [pair.sentence.words[at][:4] for at in here[0]]:
                continue  # such as the polite form of a verb, which the counterpart may allow too
            partner = pair.counterpart.cover(there[0]) if lost else None
            return [_edit_towards(pair.sentence, twin.sentence, *here)._replace(partner=partner)]
        return []


def shared_ending(first: str, second: str) -> int:
    return shared_start(first[::-1], second[::-1])


def _is_name(pair: Pair, bitext: Bitext, index: int, linked: int) -> bool:
    """Whether two linked words have capitals that their place in the sentence does not explain."""
    sides = (pair.sentence, bitext.language, index), (pair.counterpart, bitext.other_language, linked)
    for sentence, language, at in sides:
        usual = (
            language.spellings.get(sentence.words[at], "")
            if opens_sentence(sentence, at)
            else sentence.written(at)
        )
        if usual.islower() or len(usual) < 2:
            return False
    return pair.sentence.written(index)[0].isupper()


def _difference(first: Sentence, second: Sentence) -> tuple[range, range] | None:
    """The words of each that the other lacks, if they are few and stand together."""
    if abs(len(first.words) - len(second.words)) > 1:
        return None
    start = shared_start(first.words, second.words)
    end = shared_start(first.words[start:][::-1], second.words[start:][::-1])
    one, other = range(start, len(first.words) - end), range(start, len(second.words) - end)
    return (one, other) if 0 < max(len(one), len(other)) <= min(2, start + end) else None


def _edit_towards(sentence: Sentence, twin: Sentence, old: range, new: range) -> Edit:
    """The edit that puts the twin's `new` words in place of the sentence's `old` ones."""

    def characters(text: Sentence, words: range) -> tuple[int, int]:
        if old and new:
            return text.cover(words)
        if words.start:  # with the space before them
            return text.ranges[words.start - 1][1], text.ranges[words.stop - 1][1]
        return text.ranges[0][0], text.ranges[words.stop][0]

    return Edit(*characters(sentence, old), twin.text[slice(*characters(twin, new))])


@cache
def _contrasts(file: str) -> dict[str, list[str]]:
    """For each word of a list, the others in its groups. Commas and line ends part the groups."""
    found: dict[str, list[str]] = {}
    text = (resources.files(__package__) / file).read_text(encoding="utf-8")
    for group in map(str.split, regex.split(r"#.*|[,\n]", text)):
        for word in group:
            found.setdefault(word, []).extend(other for other in group if other != word)
    return found

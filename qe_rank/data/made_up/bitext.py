"""Aligned sentences in two languages, seen from the side that is to be edited."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from qe_rank.data.made_up.words import Language, Sentence, stem
from qe_rank.data.spans import Range

SURE_LINKS = 3  # two words that were linked this often are taken to be translations
USUAL_SHARE = 0.25  # of each word's links. With more, only words that have one sense would be paired


@dataclass(frozen=True, slots=True)
class Pair:
    """A sentence that may be edited, its `counterpart` in another language, and links between their words."""

    sentence: Sentence
    counterpart: Sentence
    links: list[tuple[int, int]]

    def reversed(self) -> "Pair":
        return Pair(self.counterpart, self.sentence, [(second, first) for first, second in self.links])

    def linked(self, indices: Iterable[int]) -> list[int]:
        """The counterpart's words that translate some of the sentence's."""
        wanted = set(indices)
        return [second for first, second in self.links if first in wanted]

    def partner(self, index: int) -> Range | None:
        """The counterpart's characters that translate a word, if they are known and stand together."""
        linked = self.linked([index])
        return self.counterpart.cover(linked) if linked and max(linked) - min(linked) < 2 else None


class Bitext:
    """All the pairs of two languages, and the dictionary that their links make.

    Args:
        language: That of the sentences to edit.
        other_language: That of their counterparts.
        pairs: The aligned sentences.
    """

    def __init__(self, language: Language, other_language: Language, pairs: Sequence[Pair]) -> None:
        self.language, self.other_language, self.pairs = language, other_language, pairs
        self.meanings: dict[str, Counter[str]] = defaultdict(Counter)  # of each word, in the other language
        self.renderings: dict[str, Counter[str]] = defaultdict(Counter)  # of each word of the other language
        for pair in pairs:
            for first, second in pair.links:
                word, meaning = pair.sentence.words[first], pair.counterpart.words[second]
                self.meanings[word][meaning] += 1
                self.renderings[meaning][word] += 1

    def among(self, pairs: Sequence[Pair]) -> "Bitext":
        """Other pairs of the same languages, with this one's dictionary."""
        part = Bitext(self.language, self.other_language, [])
        part.pairs, part.meanings, part.renderings = pairs, self.meanings, self.renderings
        return part

    def may_mean(self, word: str, meanings: Iterable[str]) -> bool:
        """Whether a word was ever linked to some form of one of `meanings`."""
        return not set(map(stem, self.meanings.get(word, ()))).isdisjoint(map(stem, meanings))

    def chief_meaning(self, word: str) -> str:
        """The word of the other language that a linked word was linked to most often."""
        return self.meanings[word].most_common(1)[0][0]

    def sure_renderings(self, meaning: str) -> list[str]:
        """The usual translations of a word of the other language, the commonest first."""
        counts = self.renderings.get(meaning, Counter())
        least = max(2, counts.total() / 12)
        return [word for word, count in counts.most_common() if count >= least]

    def single_words(self) -> list[Pair]:
        """A pair for each two words that are a usual translation of each other."""
        pairs = []
        links = ((word, *link) for word, meanings in self.meanings.items() for link in meanings.items())
        for word, meaning, count in links:
            most_links = max(self.meanings[word].total(), self.renderings[meaning].total())
            sure = count >= max(SURE_LINKS, USUAL_SHARE * most_links)
            long_enough = min(len(word.encode()), len(meaning.encode())) > 2  # in any script, to stand alone
            if sure and long_enough and self.language.is_content(word):
                texts = self.language.spelling(word), self.other_language.spelling(meaning)
                first, second = (Sentence(capitalised(text), [(0, len(text))]) for text in texts)
                pairs.append(Pair(first, second, [(0, 0)]))
        return pairs

    def joined(self, first: Pair, second: Pair) -> Pair:
        """Two pairs as one, of two sentences."""
        shifts = len(first.sentence.words), len(first.counterpart.words)
        return Pair(
            _joined(first.sentence, second.sentence, self.language.space),
            _joined(first.counterpart, second.counterpart, self.other_language.space),
            first.links + [(one + shifts[0], other + shifts[1]) for one, other in second.links],
        )

    @cached_property
    def translations(self) -> dict[str, set[str]]:
        """All the counterparts of each sentence."""
        found = defaultdict(set)
        for pair in self.pairs:
            found[pair.sentence.text].add(pair.counterpart.text)
        return found

    @cached_property
    def by_ends(self) -> dict[tuple[str, ...], list[Pair]]:
        """The pairs under each of their sentence's `ends`."""
        found = defaultdict(list)
        for pair in self.pairs:
            for key in ends(pair.sentence):
                found[key].append(pair)
        return found


def ends(sentence: Sentence) -> list[tuple[str, ...]]:
    """Its first two words, its last two, and one of each. A near duplicate shares one of these."""
    words = sentence.words
    return [("first", *words[:2]), ("last", *words[-2:]), ("both", *words[:1], *words[-1:])]


def capitalised(text: str) -> str:
    """With a capital first letter, where that keeps its length."""
    return text[0].upper() + text[1:] if text and len(text[0].upper()) == 1 else text


def _joined(first: Sentence, second: Sentence, space: str) -> Sentence:
    shift = len(first.text + space)
    ranges = first.ranges + [(start + shift, end + shift) for start, end in second.ranges]
    return Sentence(first.text + space + second.text, ranges)

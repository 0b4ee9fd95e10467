"""A labelled corpus of errors that are made up from the right translations of other corpora."""

import json
import logging
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, get_args

import pyarrow as pa
from pydantic import NonNegativeFloat, NonNegativeInt

from qe_rank.data.corpus import Limit, Record, Split, as_columns, as_rows
from qe_rank.data.made_up.alignment import align
from qe_rank.data.made_up.bitext import Bitext, Pair
from qe_rank.data.made_up.edits import Kind
from qe_rank.data.made_up.kinds import KINDS, made_up_rows
from qe_rank.data.made_up.words import Language
from qe_rank.data.mix import Mix
from qe_rank.data.parts import Part
from qe_rank.data.published import PublishedCorpus
from qe_rank.data.sampling import draw
from qe_rank.errors import UserError
from qe_rank.runtime.cached import cached_map
from qe_rank.storage.cache import Cache
from qe_rank.storage.fingerprints import fingerprint, fingerprint_code, fingerprint_files

log = logging.getLogger(__name__)

WORDS = "words"  # the single words that alignment finds in the other texts
RIGHT_FROM = 90  # a translation with this score and no major error is taken to be right
LONGEST = 260  # characters; more would cost encoding time and teach no more
HELD_OUT_SHARE = 0.05  # of the single words, for dev and again for test
SPLITS: tuple[Split, ...] = get_args(Split)


class Text(NamedTuple):
    """A right translation, with its two languages in alphabetical order."""

    origin: str
    split: Split
    languages: tuple[str, ...]
    texts: tuple[str, ...]


class MadeUp(Mix):
    """Edits either side of right translations, in both directions. Each split is made from its own texts.

    Args:
        parts: The corpora whose right translations are edited, as in a mix.
        limit: The most rows of each split.
        edits: For each part, and for `words`, the number of edited training rows at a share of 1.
        kinds: Each kind's share of those. Changing one share leaves the rows of the other kinds as they are.
        held_out: The size of dev, and of test, over that of train.
        unseen_languages: These appear only in dev and test.
        seed: Of every random choice.
        drop_benchmarks: Whether to keep the sources of benchmarks out of training, as a mix does.
    """

    def __init__(
        self,
        parts: dict[str, Part | dict[str, Any] | None],
        limit: Limit,
        *,
        edits: dict[str, NonNegativeInt],
        kinds: dict[str, NonNegativeFloat],
        held_out: NonNegativeFloat = 0.05,
        unseen_languages: list[str] | None = None,
        seed: int = 0,
        drop_benchmarks: bool = True,
    ) -> None:
        super().__init__(parts, limit, drop_benchmarks)
        if unknown := sorted(set(kinds) - set(KINDS)):
            raise UserError(f"There is no made-up error {unknown[0]!r}. The kinds are {', '.join(KINDS)}.")
        if unknown := sorted(set(edits) - {*parts, WORDS}):
            raise UserError(f"`edits` names {unknown[0]!r}, which is neither a part nor `{WORDS}`.")
        self.edits, self.kinds, self.held_out, self.seed = edits, kinds, held_out, seed
        self.configs, self.unseen_languages = parts, sorted(unseen_languages or [])

    def read(self, split: Split) -> dict[str, list]:
        size = 1 if split == "train" else self.held_out
        orders = [
            (split, origin, kind, count)
            for origin, edits in self.edits.items()
            for kind, share in self.kinds.items()
            if (count := round(size * edits * share))
        ]
        batches = cached_map(
            lambda missing: [json.dumps(self._make(*order)) for order in missing],
            orders,
            self._cache,
            chunk_size=32,
        )
        return as_columns([row for batch in batches for row in json.loads(batch.as_py())])

    def _make(self, split: Split, origin: str, kind: str, count: int) -> list[Record]:
        chance = random.Random(f"{self.seed} {split} {origin} {kind}")
        bitexts = self._bitexts[split, origin]
        rows = made_up_rows(kind, bitexts, count, chance, second_errors=split == "train")
        return [row | {"document": origin} for row in rows]

    @cached_property
    def _cache(self) -> Cache:
        """Published corpora never change, so their configs stand for their texts, which are slow to read."""
        lists = sorted(file for file in Path(__file__).parent.glob("*.*") if file.suffix != ".py")
        code = MadeUp, Language, Bitext, Kind, align, made_up_rows, *map(type, KINDS.values())
        corpora = [part.corpus for part in self.parts.values()]
        published = all(
            isinstance(corpus, PublishedCorpus) and not corpus.has_user_files for corpus in corpora
        )
        by_config = published and not any(isinstance(part, Part) for part in self.configs.values())
        settings = {
            "seed": self.seed,
            "unseen_languages": self.unseen_languages,
            "code": [fingerprint_code(*code), fingerprint_files(lists)],
            "texts": fingerprint([self.configs, self.drop_benchmarks] if by_config else self._texts),
        }
        return Cache("made_up", settings, pa.large_string())

    @cached_property
    def _texts(self) -> list[Text]:
        found: dict[Text, None] = {}
        for split in SPLITS:
            for row in filter(_is_right, as_rows(super().read(split))):
                sides = sorted(zip(row["pair"].split("-"), (row["source"], row["translation"]), strict=False))
                if len(sides) != 2:
                    raise UserError(
                        f"Made-up errors need a language pair such as en-de, not {row['pair']!r}."
                    )
                found[Text(row["set"], split, *zip(*sides, strict=True))] = None
        return list(found)

    @cached_property
    def _bitexts(self) -> dict[tuple[Split, str], list[Bitext]]:
        """Those of each split and origin. All of them share the counts of words and the dictionaries."""
        log.info(f"Aligning the words of {len(self._texts):,} right translations.")
        samples, by_languages = defaultdict(list), defaultdict(list)
        for text in self._texts:
            by_languages[text.languages].append(text)
            for code, sentence in zip(text.languages, text.texts, strict=True):
                samples[code].append(sentence)
        languages = {code: Language(code, sample) for code, sample in samples.items()}
        bitexts = defaultdict(list)
        for codes, texts in by_languages.items():
            for (split, origin), bitext in _align(texts, *(languages[code] for code in codes)):
                if split != "train" or set(codes).isdisjoint(self.unseen_languages):
                    bitexts[split, origin].append(bitext)
        return bitexts


def _align(
    texts: Iterable[Text], first: Language, second: Language
) -> Iterator[tuple[tuple[Split, str], Bitext]]:
    """Two languages' texts as a bitext for each split and origin, and for each side that may be edited."""
    sentences = [(text, (first.sentences[text.texts[0]], second.sentences[text.texts[1]])) for text in texts]
    sentences = [(text, both) for text, both in sentences if both[0].words and both[1].words]
    if not sentences:
        return
    links = align([both for _, both in sentences])
    pairs = [Pair(*both, found) for (_, both), found in zip(sentences, links, strict=True)]
    forwards = Bitext(first, second, pairs)
    backwards = Bitext(second, first, [pair.reversed() for pair in pairs])
    groups: dict[tuple[Split, str], list[Pair]] = defaultdict(list)
    for (text, _), pair in zip(sentences, pairs, strict=True):
        groups[text.split, text.origin].append(pair)
    for pair in forwards.single_words():
        chance = draw((pair.counterpart if second.code == "en" else pair.sentence).text)
        groups[
            "dev" if chance < HELD_OUT_SHARE else "test" if chance > 1 - HELD_OUT_SHARE else "train", WORDS
        ].append(pair)
    for key, group in groups.items():
        yield key, forwards.among(group)
        yield key, backwards.among([pair.reversed() for pair in group])


def _is_right(row: Record) -> bool:
    short = max(len(row["source"]), len(row["translation"])) <= LONGEST
    severities = {span["severity"] for span in row.get("spans") or ()}
    return short and row["label"] >= RIGHT_FROM and severities <= {"minor"}

"""One source's candidates, and the choice that is made among them."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import regex

from qe_rank.generation.base import UNKNOWN_MARK
from qe_rank.text.checks.base import Checklist, flags_of
from qe_rank.text.values import InlineCode, Segment, Span


@dataclass
class Candidate:
    """One translation in a pool.

    Args:
        text: The translation.
        origin: How it was made, such as `beam 2` or `sample`.
        input: What the translator was given: the source or a paraphrase.
        votes: Each voter's score for it, by the voter's name.
        total: The weighted sum of the votes.
        fault: Why it cannot win while another candidate can, if there is a reason.
        errors: What the checks found in it.
    """

    text: str
    origin: str
    input: str
    votes: dict[str, float] = field(default_factory=dict)
    total: float = 0.0
    fault: str | None = None
    errors: list[Span] = field(default_factory=list)


@dataclass
class Choice:
    """The translation that was chosen for a source.

    Args:
        source: As it was given.
        translation: The winner's text.
        index: The winner's place in `candidates`. None if the source was blank, or translated in `pieces`.
        reason: Why it won, in words.
        candidates: All that competed.
        flags: What a reviewer should know, such as `untranslated`.
        pieces: For a long source, the choice for each of its parts.
    """

    source: str
    translation: str
    index: int | None
    reason: str
    candidates: list[Candidate]
    flags: list[str] = field(default_factory=list)
    pieces: list["Choice"] = field(default_factory=list)


@dataclass
class Pool:
    """All that is known while one source's translation is being chosen.

    Args:
        source: The text to translate.
        candidates: The translations that compete, the baseline first.
        witnesses: Translations that candidates are compared with, by their generator's name.
        input_scores: An input ranker's score for each wording of the source, if one was asked.
        flags: What the choice should be flagged with.
        checks: Those of a user's job. None in experiments, which rule out only blanks and plain copies.
        context: The source's languages and inline codes.
        codes: The inline codes of each candidate that has any, by its origin.
    """

    source: str
    candidates: list[Candidate] = field(default_factory=list, init=False)
    witnesses: dict[str, list[Candidate]] = field(default_factory=dict)
    input_scores: dict[str, float] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)
    checks: Checklist | None = None
    context: Segment = field(default=Segment(""))
    codes: dict[str, tuple[InlineCode, ...]] = field(default_factory=dict)

    def add(self, candidates: Iterable[Candidate]) -> None:
        """Add candidates, and mark those that are blank or untranslated, or have lost a character."""
        for candidate in candidates:
            # Where there are checks, one of them judges copies of the source, some of which are right.
            given = {self.source, candidate.input} - ({self.source} if self.checks else set())
            if not candidate.text.strip():
                candidate.fault = "empty"
            elif any(_is_copy(text, candidate.text) for text in given):
                candidate.fault = "untranslated"
            elif UNKNOWN_MARK in candidate.text and UNKNOWN_MARK not in self.source:
                candidate.fault = "unknown_characters"
            self.candidates.append(candidate)

    def check(self) -> None:
        """Rule out the candidates that fail a check. If all do, those that fail least badly stay in."""
        rivals = [candidate for candidate in self.candidates if not candidate.fault]
        if not (self.checks and rivals and self.source.strip()):
            return
        for rival in rivals:
            rival.errors = self.checks.find(self.segment(rival))
        ceilings = [self.checks.lower(100, rival.errors) for rival in rivals]
        highest = max(ceilings)
        for rival, ceiling in zip(rivals, ceilings, strict=True):
            if ceiling < highest:
                rival.fault = flags_of(rival.errors)[0]

    def segment(self, candidate: Candidate) -> Segment:
        """Return a candidate beside its source."""
        codes = self.codes.get(candidate.origin, ())
        return replace(self.context, source=self.source, translation=candidate.text, translation_codes=codes)

    @property
    def eligible(self) -> list[Candidate]:
        """The candidates without a fault. If there is none, the first that is not blank."""
        sound = [candidate for candidate in self.candidates if not candidate.fault]
        return sound or [min(self.candidates, key=lambda candidate: candidate.fault == "empty")]


def _is_copy(source: str, translation: str) -> bool:
    """Return whether the words are the same, and not all capitalised. The papers' tables rest on this."""
    same = regex.findall(r"\w+", source.casefold()) == regex.findall(r"\w+", translation.casefold())
    return same and any(map(str.isalpha, regex.sub(r"\p{Lu}\w*", "", source)))

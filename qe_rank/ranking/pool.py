"""One source's candidates, and the choice that is made among them."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from qe_rank.text.checks import failure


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
    """

    text: str
    origin: str
    input: str
    votes: dict[str, float] = field(default_factory=dict)
    total: float = 0.0
    fault: str | None = None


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
    """

    source: str
    candidates: list[Candidate] = field(default_factory=list, init=False)
    witnesses: dict[str, list[Candidate]] = field(default_factory=dict)
    input_scores: dict[str, float] = field(default_factory=dict)
    flags: list[str] = field(default_factory=list)

    def add(self, candidates: Iterable[Candidate]) -> None:
        """Add candidates, and mark those that are blank or untranslated."""
        for candidate in candidates:
            candidate.fault = failure(self.source, candidate.text) or failure(candidate.input, candidate.text)
            self.candidates.append(candidate)

    @property
    def eligible(self) -> list[Candidate]:
        """The candidates without a fault. If there is none, the first that is not blank."""
        sound = [candidate for candidate in self.candidates if not candidate.fault]
        return sound or [min(self.candidates, key=lambda candidate: candidate.fault == "empty")]

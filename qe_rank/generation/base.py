"""What a translator and a paraphraser must offer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from qe_rank.errors import UserError

UNKNOWN_MARK = "\ufffd"  # stands in an output for a character that the model cannot write

# What a model made of one text. In place of raising an error it may return one, so that the other texts'
# outputs are cached. After an `ItemError`, `translate` carries on without that text.
Outputs = list[str] | UserError


class Translator(ABC):
    """A system under study. `beams` is how many outputs it can offer for one text."""

    beams = 1
    can_sample = False
    chunk_size = 256  # outputs between writes to the cache, and so the most that a crash can lose

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Everything that changes a translation. It keys the cache, so it must hold no secret."""

    @abstractmethod
    def translate(self, texts: list[str], beams: int) -> Sequence[Outputs]:
        """Return `beams` translations of each text, best first."""

    def sample(self, texts: list[str], count: int) -> Sequence[Outputs]:
        """Return `count` translations of each text, drawn by their likelihood, if it `can_sample`."""
        raise UserError("This translator cannot sample. Try selector=paraphrase_vote.")

    def calls_for_samples(self, count: int) -> int:
        """Return how many calls it takes to draw `count` samples of one text."""
        return 1

    def unknown_share(self, texts: Sequence[str]) -> float | None:
        """Return the share of `texts` that its vocabulary cannot spell, where that is known."""
        return None


class Paraphraser(ABC):
    """Rewords a source in its own language."""

    chunk_size = 64

    @property
    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Everything that changes a paraphrase. It keys the cache, so it must hold no secret."""

    @abstractmethod
    def paraphrase(self, texts: list[str]) -> Sequence[Outputs]:
        """Return each text's paraphrases, best first."""

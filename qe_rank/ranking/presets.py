"""Build a `Selector` from the keys of the files in conf/selector."""

from collections.abc import Iterable, Mapping, Sequence

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt

from qe_rank.errors import UserError
from qe_rank.ranking.drift import Drift
from qe_rank.ranking.generators import (
    Beams,
    Clauses,
    Generator,
    Greedy,
    Paraphrases,
    RankedInputBeams,
    Samples,
)
from qe_rank.ranking.ranker_voters import InputRankerScore, OutputRankerMargin, OutputRankerScore
from qe_rank.ranking.selector import Selector
from qe_rank.ranking.voters import BeamAgreement, First, Length, ModelScore, Voter, WitnessAgreement


def vote(
    weights: Mapping[str, float],
    *,
    extras: Sequence[str] = (),
    samples: PositiveInt = 8,
    beta: PositiveFloat = 1,
    shortlist: PositiveInt | None = None,
    drift: Drift | None = None,
    fit: bool = False,
    voters: Mapping[str, Voter] | None = None,
    generators: Mapping[str, Generator] | None = None,
) -> Selector:
    """Return a selector over the source's beams. MBR, consensus and the longest beam are each some weights.

    Args:
        weights: Each voter's, by name. One whose weight is 0 is not asked.
        extras: The generators whose translations compete beside the beams.
        samples: How many samples to draw.
        beta: How much more chrF values recall than precision.
        shortlist: As for `Selector`.
        drift: Drops paraphrases that change the meaning.
        fit: As for `Selector`.
        voters: Your own, by the names that `weights` uses.
        generators: Your own, by the names that `extras` uses.
    """
    all_generators = {
        "beams": Beams(),
        "greedy": Greedy(),
        "clauses": Clauses(beta),
        "samples": Samples(samples),
        "paraphrases": Paraphrases(drift),
        **(generators or {}),
    }
    all_voters = {
        "beams": BeamAgreement(beta),
        "samples": WitnessAgreement("samples", beta),
        "paraphrases": WitnessAgreement("paraphrases", beta),
        "estimator": ModelScore("estimator"),
        "output_ranker": ModelScore("output_ranker"),
        "length": Length(),
        "first": First(),
        **(voters or {}),
    }
    _check_names(weights, list(all_voters), "selector.weights")
    _check_names(extras, list(all_generators)[1:], "selector.extras")
    weights = {name: weight for name, weight in weights.items() if weight}
    return Selector(
        generators=all_generators,
        candidates=["beams", *dict.fromkeys(extras)],
        witnesses=[name for name in ("samples", "paraphrases") if name in weights or name in extras],
        voters={name: all_voters[name] for name in weights},
        weights=weights,
        shortlist=shortlist,
        fit=fit,
    )


def rankers(
    *,
    margin: NonNegativeFloat | None = 0,
    drift: Drift | None = None,
    input_weight: NonNegativeFloat | None = None,
    paper_table: bool = False,
) -> Selector:
    """Return the ranking paper's selector: the best paraphrase, and then the best of its beams.

    Args:
        margin: The lead for which a ranker leaves the original. None means the one saved with each ranker.
        drift: Drops paraphrases that change the meaning.
        input_weight: If it is set, the beams of every paraphrase compete instead. The total is then the
            output ranker's standardised score, plus this times the input ranker's.
        paper_table: As for `Selector`.
    """
    joint = input_weight is not None
    return Selector(
        generators={"beams": RankedInputBeams(margin=margin, drift=drift, keep_all=joint)},
        candidates=["beams"],
        voters={
            "input_ranker": InputRankerScore(standardised=joint),
            "output_ranker": OutputRankerScore(margin, standardised=joint),
            "margin": OutputRankerMargin(margin),
        },
        weights={"output_ranker": 1, "margin": 1, "input_ranker": input_weight or 0},
        paper_table=paper_table,
    )


def _check_names(names: Iterable[str], known: list[str], key: str) -> None:
    if unknown := [name for name in names if name not in known]:
        raise UserError(f"{key} has no use for {unknown[0]}. It takes {', '.join(known)}.")

"""The columns of the ranking paper's tables: what each system, its oracle and a random pick choose."""

import random
from collections.abc import Mapping

from qe_rank.models.ensemble import Model
from qe_rank.models.scorer import ROLES, Role
from qe_rank.models.tokens import Row
from qe_rank.ranking.selectors import Pick, Selector, all_picks, beams_of, best, top_beams, translated
from qe_rank.ranking.stages import Group

# The candidates that each system chooses among.
POOLS = {
    "first": {"input": top_beams, "output": top_beams},  # of candidates that came with their labels
    "greedy": {"input": top_beams, "output": top_beams},
    "beam": {"input": top_beams, "output": lambda group: beams_of(group, 0), "both": all_picks},
}


def ranker_row(role: Role, group: Group, pick: Pick) -> Row:
    index, beam = pick
    texts = group["source"], group["paraphrases"][index], group["translations"][index][beam]
    return texts[: len(ROLES[role])]


def score_paraphrases(ranker: Model, groups: list[Group]) -> list[list[float]]:
    return [list(own.values()) for own in score_picks(ranker, groups, [top_beams(group) for group in groups])]


def score_picks(ranker: Model, groups: list[Group], picks: list[list[Pick]]) -> list[dict[Pick, float]]:
    rows = [
        ranker_row(ranker.role, group, pick) for group, own in zip(groups, picks, strict=True) for pick in own
    ]
    scores = iter(ranker.predict(rows))
    return [{pick: next(scores) for pick in own} for own in picks]


def choose(
    decoding: str,
    groups: list[Group],
    input_scores: list[list[float]] | None,
    output_ranker: Model | None,
    selector: Selector,
    seed: int,
) -> Mapping[str, list[Pick]]:
    """Each system's pick from each group, under names such as `beam`, `beam_input` and `beam_input_oracle`.

    A system whose ranker is missing is left out. Oracles and random picks need none.
    """
    pools = {name: [pool(group) for group in groups] for name, pool in POOLS[decoding].items()}
    picks: dict[str, list[Pick]] = {}
    for name, pool in pools.items():
        picks[f"{name}_oracle"] = [
            best({pick: group["scores"][pick[0]][pick[1]] for pick in own})
            for group, own in zip(groups, pool, strict=True)
        ]
        picks[f"{name}_random"] = [
            random.Random(f"{seed} {group['row']}").choice(own)
            for group, own in zip(groups, pool, strict=True)
        ]

    if input_scores:
        picks["input"] = [(scores.index(max(scores)), 0) for scores in input_scores]
    if output_ranker:
        shortlists = list(map(translated, groups, pools["output"]))
        picks["output"] = list(map(best, score_picks(output_ranker, groups, shortlists)))
    if input_scores and output_ranker and "both" in pools:
        shortlists = list(map(translated, groups, map(selector.shortlist, groups, input_scores)))
        output_scores = score_picks(output_ranker, groups, shortlists)
        picks["both"] = list(map(selector.choose, input_scores, output_scores))
    return {decoding: [(0, 0)] * len(groups)} | {f"{decoding}_{name}": own for name, own in picks.items()}

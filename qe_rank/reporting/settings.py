"""Find what varied in a sweep, and gather the seeds of each setting."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

from qe_rank.reporting.table import Number
from qe_rank.storage.runs import NEUTRAL_KEYS, Run, flatten

IGNORED = ("seed", "experiment", "sweep", "logger", *NEUTRAL_KEYS)


@dataclass(frozen=True)
class Setting:
    """Runs that differ only in their seed. `values` holds what sets them apart from the sweep's others."""

    values: dict[str, str]
    runs: list[Run]

    @property
    def label(self) -> str:
        return (
            ", ".join(f"{key}={value}" for key, value in self.values.items()) or self.runs[0].record["name"]
        )

    def number(self, key: str, style: str = ".3f") -> Number | None:
        """Return a metric's mean and spread over seeds. It is undefined if it is so for any seed."""
        if not (values := self._values(key)):
            return None
        return Number(fmean(values), style, stdev(values) if len(set(values)) > 1 else None)

    def summary(self, key: str, style: str, combine: Callable[[list[float]], float] = fmean) -> Number | None:
        return Number(combine(values), style) if (values := self._values(key)) else None

    def _values(self, key: str) -> list[float]:
        values: list[Any] = [run.metrics.get(key) for run in self.runs]
        return [] if None in values else values


def find_settings(runs: Sequence[Run]) -> list[Setting]:
    """Name settings by the fewest keys that tell them apart: chosen options first, then single values.

    Data, revisions and code come last, so that runs on changed inputs never pass for seeds of one setting.
    """
    facts = [_facts(run) for run in runs]
    keys: list[str] = []

    def identities(keys: list[str]) -> list[tuple[str, ...]]:
        return [tuple(run_facts.get(key, "-") for key in keys) for run_facts in facts]

    for key in dict.fromkeys(key for run_facts in facts for key in run_facts):
        if len(set(identities([*keys, key]))) > len(set(identities(keys))):
            keys.append(key)

    seeds: dict[tuple[str, ...], dict[int, Run]] = {}
    for identity, run in zip(identities(keys), runs, strict=True):
        seeds.setdefault(identity, {})[run.record["seed"]] = run  # a repeat is not another seed
    return [
        Setting(dict(zip(keys, identity, strict=True)), list(by_seed.values()))
        for identity, by_seed in seeds.items()
    ]


def _facts(run: Run) -> dict[str, str]:
    inputs = {f"inputs.{key}": value for key, value in flatten(run.record["inputs"]).items()}
    facts = run.record["choices"] | run.config | inputs
    return {
        key: value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        for key, value in facts.items()
        if not key.startswith(IGNORED)
    }

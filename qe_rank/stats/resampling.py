"""Measures with 95% bootstrap intervals. Sources are resampled, since one source's rows are alike."""

import warnings
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import stats

from qe_rank.stats.tally import RESAMPLES

Measures = dict[str, float | None]

# From how often each row is drawn, (resamples, rows), to the measure of each resample, (resamples,).
Statistic = Callable[[np.ndarray], np.ndarray]
BATCH_CELLS = 2_000_000


@dataclass(frozen=True)
class Measured:
    """A measure on the rows as they are, and on each resample. NaN stands for undefined."""

    value: float
    resamples: np.ndarray

    def named(self, name: str) -> Measures:
        """The keys NAME, NAME_low and NAME_high."""
        if np.isnan(self.value):
            return dict.fromkeys([name, f"{name}_low", f"{name}_high"])
        defined = self.resamples[~np.isnan(self.resamples)]
        low, high = np.percentile(defined, [2.5, 97.5]).tolist() if len(defined) else (None, None)
        return {name: self.value, f"{name}_low": low, f"{name}_high": high}


def mean_of(measures: Sequence[Measured]) -> Measured:
    """The plain mean, as over language pairs, each of which was resampled apart."""
    value = float(np.mean([measure.value for measure in measures]))
    return Measured(value, np.mean([measure.resamples for measure in measures], axis=0))


def numbered(keys: Iterable[Hashable]) -> np.ndarray:
    """Each key's number, counting the distinct keys from 0."""
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], dtype=int)


def resample(statistic: Statistic, sources: np.ndarray, count: int = RESAMPLES) -> Measured:
    """Bootstrap a statistic, the same way in every run. `sources` numbers each row's source from 0."""
    total = int(sources.max(initial=-1)) + 1

    def of_draws(drawn: np.ndarray, axis: int = -1) -> np.ndarray:
        times = np.array([np.bincount(draws, minlength=total) for draws in np.atleast_2d(drawn)])
        return statistic(times[:, sources].astype(float)).reshape(drawn.shape[:-1])

    with np.errstate(invalid="ignore", divide="ignore"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # scipy warns of undefined resamples, which `named` leaves out
        value = float(of_draws(np.arange(total))) if total else np.nan
        if total < 2 or np.isnan(value):
            return Measured(value, np.full(count, np.nan))
        batch = max(1, BATCH_CELLS // len(sources))
        result = stats.bootstrap(
            (np.arange(total),), of_draws, n_resamples=count, batch=batch, method="percentile", rng=0
        )
    return Measured(value, result.bootstrap_distribution)


def share(hits: np.ndarray, among: np.ndarray, sources: np.ndarray) -> Measured:
    """The share of the rows `among` that are `hits`."""
    return resample(lambda times: times @ (hits & among) / (times @ among), sources)


def drawn_ranks(values: np.ndarray, times: np.ndarray) -> np.ndarray:
    """How many drawn rows lie below each row, with ties counting half. Shaped like `times`."""
    order = np.argsort(values)
    running = np.pad(times[:, order].cumsum(axis=1), ((0, 0), (1, 0)))
    below, through = np.searchsorted(values[order], values), np.searchsorted(values[order], values, "right")
    return (running[:, below] + running[:, through]) / 2

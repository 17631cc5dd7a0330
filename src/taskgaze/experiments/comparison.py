"""Several arbiters on the same worlds."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from time import perf_counter

import numpy as np

from taskgaze.arrays import Array
from taskgaze.controller import configure_arbiter, configure_behaviours
from taskgaze.errors import InputError
from taskgaze.experiments.episode import LocalAgent, build_world, play
from taskgaze.experiments.intervals import Estimate, mean_of, ratio_of
from taskgaze.scenario import Scenario

MAX_EPISODES = 1_000_000
REFERENCES = ("oracle", "floor")  # regret is measured against these
BASELINE = "most-to-gain"
_WORTH_A_POOL_S = 5.0  # each worker takes a second or two to start
_CHUNK_S = 0.5

Summary = Mapping[str, float]


@dataclass(frozen=True)
class Comparison:
    """Each arbiter's episode summaries, in episode order."""

    summaries: Mapping[str, Sequence[Summary]]

    def values(self, arbiter: str, key: str = "return") -> Array:
        """Return one figure of every episode."""
        return np.array([summary[key] for summary in self.summaries[arbiter]], dtype=float)

    def mean(self, arbiter: str, key: str = "return") -> Estimate:
        """Return that figure's mean."""
        return mean_of(self.values(arbiter, key))

    def lead(self, arbiter: str, over: str, key: str = "return") -> Estimate:
        """Return the paired difference, from which the worlds' own variety cancels."""
        return mean_of(self.values(arbiter, key) - self.values(over, key))

    def regret(self, arbiter: str, reference: str = "oracle") -> Estimate:
        """Return what the arbiter loses to a reference on the same worlds."""
        return self.lead(reference, arbiter)

    def regret_ratio(self, arbiter: str, reference: str = "oracle") -> Estimate | None:
        """Return its regret over most-to-gain's, or None unless that is clearly above 0."""
        if BASELINE not in self.summaries or self.regret(BASELINE, reference).ci95[0] <= 0:
            return None
        best = self.values(reference)
        return ratio_of(best - self.values(arbiter), best - self.values(BASELINE))

    def as_json(self, *, returns: bool = True) -> dict[str, dict[str, object]]:
        """Return each arbiter's figures, as `--json` prints them."""
        counted = self.counted
        return {
            name: {
                **self.mean(name).as_json(),
                **({"returns": self.values(name).tolist()} if returns else {}),
                "totals": {key: self.mean(name, key).mean for key in counted},
                "regret": {each: self._regret_as_json(name, each) for each in self.references},
            }
            for name in self.summaries
        }

    def _regret_as_json(self, arbiter: str, reference: str) -> dict[str, object]:
        ratio = self.regret_ratio(arbiter, reference)
        return {**self.regret(arbiter, reference).as_json(), "ratio": ratio and ratio.as_json()}

    @property
    def references(self) -> list[str]:
        """Those of the oracle and the floor that played."""
        return [name for name in REFERENCES if name in self.summaries]

    @property
    def ranking(self) -> list[str]:
        """The arbiters, best first."""
        return sorted(self.summaries, key=lambda arbiter: -self.values(arbiter).mean())

    @property
    def counted(self) -> list[str]:
        """The figures besides the return that every episode has."""
        every = [summary for episodes in self.summaries.values() for summary in episodes]
        return [key for key in every[0] if key != "return" and all(key in each for each in every)]


def compare(
    scenario: Scenario,
    arbiters: Sequence[str],
    episodes: int,
    seed: int = 0,
    *,
    jobs: int = 1,
    on_episode: Callable[[], None] = lambda: None,
) -> Comparison:
    """Play every arbiter on each of `episodes` worlds. The result does not depend on `jobs`.

    `jobs` is the most processes to use, or 0 for one a core.
    """
    if not 2 <= episodes <= MAX_EPISODES:
        raise InputError(f"--episodes is {episodes}; give 2 to {MAX_EPISODES:,}.")
    if not arbiters or len(set(arbiters)) < len(arbiters):
        raise InputError("--arbiters: name each once, such as most-to-gain,round-robin.")
    scenarios = [scenario.with_arbiter(name) for name in arbiters]
    for each in scenarios:
        configure_arbiter(each, configure_behaviours(each))
    rows = []
    for row in _spread(partial(_play_all, scenarios, seed), episodes, jobs or os.cpu_count() or 1):
        rows.append(row)
        on_episode()
    return Comparison(dict(zip(arbiters, zip(*rows, strict=True), strict=True)))


def summarise(scenario: Scenario, seed: int, episode: int) -> Summary:
    """Play one episode unseen, and return its figures."""
    with closing(build_world(scenario, seed, episode)) as world:
        return play(world, LocalAgent(scenario, seed, episode)).summary()


def _play_all(scenarios: Sequence[Scenario], seed: int, episode: int) -> list[Summary]:
    return [summarise(scenario, seed, episode) for scenario in scenarios]


def _spread(work: Callable[[int], list[Summary]], count: int, jobs: int) -> Iterator[list[Summary]]:
    """Yield `work(0)`, `work(1)`… in order, from other processes if that would be sooner."""
    yield work(0)  # pays for imports and compilation, so it says little about the rest
    start_s = perf_counter()
    yield work(1)
    each_s = perf_counter() - start_s
    rest = range(2, count)
    if jobs == 1 or each_s * len(rest) < _WORTH_A_POOL_S:
        yield from map(work, rest)
        return
    pool = ProcessPoolExecutor(min(jobs, len(rest)), get_context("spawn"))
    try:
        yield from pool.map(work, rest, chunksize=max(1, round(_CHUNK_S / each_s)))
    finally:
        pool.shutdown(cancel_futures=True)

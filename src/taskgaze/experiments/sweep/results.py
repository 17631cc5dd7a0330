"""A finished sweep's figures: the tidy table, and the returns paired up for the report."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from taskgaze.arrays import Array
from taskgaze.experiments.comparison import Comparison, Summary
from taskgaze.experiments.sweep.plan import Point, Sweep
from taskgaze.experiments.sweep.store import Store
from taskgaze.tables import as_inert_text


@dataclass(frozen=True)
class SweepResults:
    """Every return, as (points, arbiters, worlds). A world is a seed and an episode's number."""

    sweep: Sweep
    returns: Array

    @classmethod
    def read(cls, sweep: Sweep, store: Store) -> "SweepResults":
        """Gather the returns of a sweep that has been played to its end."""
        returns = np.fromiter((summary["return"] for *_, summary in _episodes(sweep, store)), float)
        return cls(sweep, returns.reshape(len(sweep.points), len(sweep.arbiters), -1))

    def at(self, point: int) -> Comparison:
        """Compare the arbiters at one point of the grid."""
        return self._compare(self.returns[point])

    def overall(self) -> Comparison:
        """Compare them on each world's mean over the grid, since its points share their seeds."""
        return self._compare(self.returns.mean(axis=0))

    def along(self, axis: str) -> Iterator[tuple[str, Comparison]]:
        """Compare them at each level of an axis, on the mean over the other axes."""
        grid = self.sweep.file.grid
        shape, position = [len(levels) for levels in grid.values()], list(grid).index(axis)
        points = np.arange(len(self.returns)).reshape(shape).swapaxes(0, position)
        for chosen in points.reshape(len(points), -1):
            level = self.sweep.points[chosen[0]].levels[axis]
            yield level, self._compare(self.returns[chosen].mean(axis=0))

    def _compare(self, returns: Array) -> Comparison:
        summaries = ([{"return": each} for each in row] for row in returns.tolist())
        return Comparison(dict(zip(self.sweep.arbiters, summaries, strict=True)))


def write_table(file: Path, sweep: Sweep, store: Store) -> None:
    """Write a row for each episode. A figure that an episode does not define is left empty."""
    figures = list(dict.fromkeys(key for *_, summary in _episodes(sweep, store) for key in summary))
    with file.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream)
        writer.writerow(
            map(as_inert_text, [*sweep.file.grid, "arbiter", "seed", "episode", *figures])
        )
        for point, arbiter, seed, episode, summary in _episodes(sweep, store):
            labels = map(as_inert_text, [*point.levels.values(), arbiter])
            writer.writerow([*labels, seed, episode, *map(summary.get, figures)])


def _episodes(sweep: Sweep, store: Store) -> Iterator[tuple[Point, str, int, int, Summary]]:
    for point in sweep.points:
        for arbiter, cell in point.cells.items():
            for seed in sweep.file.seeds:
                for number, summary in enumerate(
                    store.summaries(cell.key, seed, sweep.file.episodes)
                ):
                    yield point, arbiter, seed, number, summary

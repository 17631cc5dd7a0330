"""Scoring searchers' paths on a set of stimuli, between people's agreement and two floors."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.errors import InputError
from taskgaze.experiments.fixations.scoring import Figures
from taskgaze.experiments.fixations.stimuli import Stimulus, Trial
from taskgaze.experiments.scanpaths import metrics
from taskgaze.experiments.scanpaths.metrics import SACCADES, Clusters
from taskgaze.experiments.scanpaths.multimatch import DIMENSIONS, multimatch
from taskgaze.plugins import Configured
from taskgaze.priority import Target, read_image
from taskgaze.priority.loading import make_target, target_kinds
from taskgaze.search.loading import Search, configure

METRICS = {
    "tfp_auc": "TFP-AUC",
    "probability_mismatch": "Mismatch",
    "scanpath_ratio": "Scanpath ratio",
    "sequence_score": "Sequence score",
    **{f"multimatch_{each}": f"MM {each}" for each in DIMENSIONS},
}
PEOPLE, FLOORS = "people", ("centre-prior", "chance")
CLUSTER_DEG = 2.5  # the bandwidth of the sequence score's mean shift

# Returns one path or more, each with rows of x_px, y_px and duration_s.
Pathfinder = Callable[[Stimulus, Image], Sequence[Array]]

_DRAWS = 10  # of a model that takes a seed


@dataclass(frozen=True)
class Result:
    """How people, or one model, did on one stimulus.

    Attributes:
        paths: The parts of the paths that were scored.
        figures: By metric; one that the data cannot give is left out.
        curve: The target fixation curve, where the target's box is known.
    """

    paths: Sequence[Array]
    figures: Figures
    curve: Array | None


@dataclass
class PathScores:
    """Everyone's results on every stimulus, with people first."""

    stimuli: list[Stimulus] = field(default_factory=list)
    results: dict[str, list[Result]] = field(default_factory=dict)

    def add(self, stimulus: Stimulus, paths: Mapping[str, Sequence[Array]]) -> None:
        """Score each model's paths on one more stimulus."""
        judge = _Judge(stimulus)
        self.stimuli.append(stimulus)
        self.results.setdefault(PEOPLE, []).append(judge.of_people())
        for name, own in paths.items():
            self.results.setdefault(name, []).append(judge.of_model(own))

    def values(self, name: str, metric: str) -> list[float]:
        """Return one figure on each stimulus that has it."""
        return [each.figures[metric] for each in self.results[name] if metric in each.figures]

    def curve(self, name: str) -> Array | None:
        """Return the target fixation curve over all the stimuli."""
        curves = [each.curve for each in self.results[name] if each.curve is not None]
        return np.mean(curves, axis=0) if curves else None

    def mean(self, name: str, metric: str) -> float | None:
        """Return a figure over all the stimuli."""
        if metric != "probability_mismatch":
            return float(np.mean(values)) if (values := self.values(name, metric)) else None
        own, people = self.curve(name), self.curve(PEOPLE)
        return None if own is None or people is None else metrics.probability_mismatch(own, people)


def scorable_trials(stimulus: Stimulus) -> list[Trial]:
    """Return those with a saccade, in which the experiment allowed as many as are scored."""
    return [
        each
        for each in stimulus.trials
        if len(each.points_px) > 1 and (each.most_saccades or SACCADES) >= SACCADES
    ]


def start_px(stimulus: Stimulus) -> Array:
    """Return where people's paths began."""
    usual_px = np.median([each.points_px[0] for each in scorable_trials(stimulus)], axis=0)
    inside_px: Array = np.clip(usual_px, 0, np.subtract(stimulus.shape[::-1], 1))
    return inside_px


def pathfinder(name: str, settings: Mapping[str, object]) -> Pathfinder:
    """Give a model each stimulus's target if it can take one, and start it where people started."""
    recipes: list[Configured[Any]] = [configure(name, settings)]
    if "seed" not in settings and getattr(recipes[0].settings, "is_random", False):
        recipes = [configure(name, {**settings, "seed": seed}) for seed in range(_DRAWS)]
    is_blind = target_kinds(recipes[0]) == ("none",)

    @lru_cache(maxsize=1)
    def searches(text: str | None, template: Any) -> list[Search]:
        target = Target() if is_blind else make_target(text, template)
        return [Search(recipe, name, target) for recipe in recipes]

    def paths(stimulus: Stimulus, rgb: Image) -> list[Array]:
        conditions = SACCADES + 1, start_px(stimulus), stimulus.degree_px
        return [
            np.array([(look.x_px, look.y_px, look.duration_s) for look in search(rgb, *conditions)])
            for search in searches(stimulus.text, stimulus.template)
        ]

    return paths


def score_paths(
    stimuli: Iterable[Stimulus],
    pathfinders: Mapping[str, Pathfinder],
    on_stimulus: Callable[[], None] = lambda: None,
) -> PathScores:
    """Score each model and the floors, on the stimuli that have a trial to score."""
    everyone = {**pathfinders, **{n: pathfinder(n, {}) for n in FLOORS if n not in pathfinders}}
    scores = PathScores()
    for stimulus in stimuli:
        if scorable_trials(stimulus):
            rgb = read_image(stimulus.image)
            try:
                scores.add(stimulus, {n: paths(stimulus, rgb) for n, paths in everyone.items()})
            except InputError as error:
                raise InputError(f"{stimulus.image}: {error}") from error
        on_stimulus()
    if not scores.stimuli:
        raise InputError("No trial has two fixations or more, so there is no path to score.")
    return scores


class _Judge:
    """Computes every metric against one stimulus's trials."""

    def __init__(self, stimulus: Stimulus) -> None:
        self._box_px, self._diagonal_px = stimulus.target_box_px, float(np.hypot(*stimulus.shape))
        trials = scorable_trials(stimulus)
        self._observers = [each.observer for each in trials]
        self._people = [self._scored(_timed(each)) for each in trials]
        points_px = np.concatenate(self._people)[:, :2]
        self._clusters = Clusters(points_px, CLUSTER_DEG * stimulus.degree_px)
        self._labels = [self._clusters.labels(each[:, :2]) for each in self._people]

    def _scored(self, path: Array) -> Array:
        return np.ascontiguousarray(path[: len(metrics.until_target(self._box_px, path[:, :2]))])

    def of_people(self) -> Result:
        """Compare each trial with those of the other observers."""
        names = list(enumerate(self._observers))
        return self._result(self._people, [[n for n, b in names if a != b] for _, a in names])

    def of_model(self, paths: Sequence[Array]) -> Result:
        """Compare each path with everyone's. With no box to end it, it is as long as theirs."""
        if self._box_px is None:
            paths = [each[: round(np.median([len(p) for p in self._people]))] for each in paths]
        everyone = range(len(self._people))
        return self._result([self._scored(each) for each in paths], [everyone] * len(paths))

    def _result(self, paths: Sequence[Array], rivals: Sequence[Sequence[int]]) -> Result:
        samples: dict[str, list[float]] = {metric: [] for metric in METRICS}
        for path, others in zip(paths, rivals, strict=True):
            labels = self._clusters.labels(path[:, :2])
            for n in others:
                samples["sequence_score"].append(metrics.sequence_score(labels, self._labels[n]))
                alike = multimatch(path, self._people[n], self._diagonal_px)
                for dimension, value in zip(DIMENSIONS, alike.tolist(), strict=True):
                    samples[f"multimatch_{dimension}"].append(value)
        curve = None
        if self._box_px:
            curve = metrics.fixation_curve(self._box_px, [each[:, :2] for each in paths])
            ratios = (metrics.scanpath_ratio(self._box_px, each[:, :2]) for each in paths)
            samples["scanpath_ratio"] = [each for each in ratios if each is not None]
            samples["tfp_auc"] = [float(curve.sum())]
        known = {k: float(np.nanmean(v)) for k, v in samples.items() if np.isfinite(v).any()}
        return Result(paths, known, curve)


def _timed(trial: Trial) -> Array:
    """Return rows of x, y and duration. Some sets do not time a trial's last fixation."""
    path = np.column_stack([trial.points_px, np.full(len(trial.points_px), np.nan)])
    path[: len(trial.durations_s), 2] = trial.durations_s[: len(path)]
    return path

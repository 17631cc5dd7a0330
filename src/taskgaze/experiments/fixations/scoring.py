"""Scoring maps on a set of stimuli, between people's agreement and two floors."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from taskgaze.arrays import Array, Image
from taskgaze.errors import InputError
from taskgaze.experiments.fixations import metrics
from taskgaze.experiments.fixations.metrics import Density, Ranks
from taskgaze.experiments.fixations.stimuli import Stimulus
from taskgaze.plugins import Configured
from taskgaze.priority import Map, PriorityMap, PriorityModel, Target, load_model, read_image
from taskgaze.priority.grids import as_density, grid_of
from taskgaze.priority.loading import target_kinds

METRICS = {
    "auc_judd": "AUC-Judd",
    "auc_borji": "AUC-Borji",
    "shuffled_auc": "sAUC",
    "nss": "NSS",
    "cc": "CC",
    "kl": "KL",
    "sim": "SIM",
    "emd_deg": "EMD (°)",
    "information_gain": "IG (bits)",
    "top_20": "Top 20%",
}
PEOPLE, CROSS_IMAGE, CENTRE = "inter-observer", "cross-image", "centre"

Predictor = Callable[[Stimulus, Image], Map]
Figures = dict[str, float]  # by metric; one that the data cannot give is left out

_MOST_ELSEWHERE = 20_000
_MOST_PIXELS = 1920 * 1200  # a larger image is scored at this size
_CELLS_A_DEGREE = 6  # enough for a map that is blurred by a degree
_LAPSES = 0.1  # the share of fixations that a map made of other fixations leaves to the centre


@dataclass
class Scores:
    """Every predictor's figures on every stimulus, with the ceiling first and the floors last."""

    stimuli: Sequence[Stimulus]
    figures: dict[str, list[Figures]] = field(default_factory=dict)

    def values(self, name: str, metric: str) -> list[float]:
        """Return one figure of one predictor, on each stimulus that has it."""
        return [each[metric] for each in self.figures[name] if metric in each]

    def mean(self, name: str, metric: str) -> float | None:
        """Return its mean over the stimuli."""
        return float(np.mean(values)) if (values := self.values(name, metric)) else None


def predictor(recipe: Configured[PriorityModel], name: str) -> Predictor:
    """Give a model each stimulus's target, if it can take that kind."""
    kinds = target_kinds(recipe)
    untargeted = cache(lambda: PriorityMap(recipe, name, Target()))

    def predict(stimulus: Stimulus, rgb: Image) -> Map:
        target = stimulus.target()
        if target.kind == "none" or kinds == ("none",):
            return untargeted().evidence(rgb)
        return PriorityMap(recipe, name, target).evidence(rgb)

    return predict


def score(
    stimuli: Sequence[Stimulus],
    predictors: Mapping[str, Predictor],
    with_emd: bool = True,
    on_stimulus: Callable[[Stimulus, Image, Mapping[str, Map]], None] = lambda *_: None,
) -> Scores:
    """Score each predictor, and pass each stimulus with its maps to `on_stimulus`."""
    names = [PEOPLE, *(name for name in predictors if name != CENTRE), CROSS_IMAGE, CENTRE]
    scores, centre = Scores(stimuli, {name: [] for name in names}), load_model(CENTRE)
    others = _OtherImages(stimuli)
    for index, stimulus in enumerate(stimuli):
        rgb = read_image(stimulus.image)
        try:
            maps = {name: predict(stimulus, rgb) for name, predict in predictors.items()}
        except InputError as error:
            raise InputError(f"{stimulus.image}: {error}") from error
        judge = _Judge(stimulus, others.places(stimulus), centre.evidence(rgb), with_emd)
        figures = {
            name: judge.of_map(each) for name, each in {CENTRE: judge.centre, **maps}.items()
        }
        figures[PEOPLE] = judge.of_people()
        figures[CROSS_IMAGE] = judge.of_other_image(other) if (other := others.one(index)) else {}
        for name in names:
            scores.figures[name].append(figures[name])
        on_stimulus(stimulus, rgb, maps)
    return scores


class _OtherImages:
    """Where people looked in the images other than a given one."""

    def __init__(self, stimuli: Sequence[Stimulus]) -> None:
        self._stimuli = stimuli
        self._numbers = {each.image: number for number, each in enumerate(stimuli)}
        places = np.concatenate([each.places for each in stimuli])
        owners = np.concatenate([[self._numbers[s.image]] * len(s.places) for s in stimuli])
        kept = np.random.default_rng(0).permutation(len(places))[:_MOST_ELSEWHERE]
        self._places, self._owners = places[kept], owners[kept]

    def places(self, stimulus: Stimulus) -> Array:
        return np.compress(self._owners != self._numbers[stimulus.image], self._places, axis=0)

    def one(self, index: int) -> Stimulus | None:
        count, image = len(self._stimuli), self._stimuli[index].image
        later = (self._stimuli[(index + count // 2 + step) % count] for step in range(count))
        return next((each for each in later if each.image != image), None)


class _Judge:
    """Computes every metric against one stimulus's fixations."""

    def __init__(self, stimulus: Stimulus, elsewhere: Array, centre: Map, with_emd: bool) -> None:
        self._stimulus, self._elsewhere, self._with_emd = stimulus, elsewhere, with_emd
        shape, pixels = stimulus.shape, stimulus.shape[0] * stimulus.shape[1]
        self._shape = shape if pixels <= _MOST_PIXELS else grid_of(shape, _MOST_PIXELS)
        cells = min(pixels * (_CELLS_A_DEGREE / stimulus.degree_px) ** 2, pixels, _MOST_PIXELS)
        self._grid = grid_of(shape, max(cells, 100))
        self.centre = as_density(centre, self._shape)
        self._coarse_centre = as_density(centre, self._grid)
        self._people = stimulus.fixation_map(stimulus.places, self._shape).astype(np.float32)

    def of_map(self, evidence: Map) -> Figures:
        density, places = as_density(evidence, self._shape), self._stimulus.places
        return {
            **_rank_figures(Ranks.of(density, places)),
            **self._at_fixations(density, density, places),
            **self._between_maps(density, self._people),
        }

    def of_other_image(self, other: Stimulus) -> Figures:
        """Ehinger's control: the fixations made on another image predict these."""
        theirs, places = self._blurred(other.places), self._stimulus.places
        return {
            **_rank_figures(Ranks.of(theirs, places)),
            **self._at_fixations(theirs, self._with_lapses(theirs), places),
            **self._between_maps(self._with_lapses(theirs), self._blurred(places)),
        }

    def of_people(self) -> Figures:
        """Each observer is predicted from the rest; to compare maps, one half from the other."""
        observers = self._stimulus.places_by_observer
        if len(observers) < 2:
            return {}
        ranks, parts = [], []
        for index, own in enumerate(observers):
            rest = self._blurred(np.concatenate(observers[:index] + observers[index + 1 :]))
            ranks.append(Ranks.of(rest, own))
            parts.append(self._at_fixations(rest, self._with_lapses(rest), own))
        counts = [len(own) for own in observers]
        first, second = (self._blurred(np.concatenate(observers[half::2])) for half in (0, 1))
        return {
            **_rank_figures(Ranks.pooled(ranks)),
            **{key: float(np.average([p[key] for p in parts], weights=counts)) for key in parts[0]},
            **self._between_maps(self._with_lapses(first), second),
        }

    def _blurred(self, places: Array) -> Array:
        return self._stimulus.fixation_map(places, self._grid)

    def _with_lapses(self, density: Array) -> Array:
        mixture: Array = (1 - _LAPSES) * density + _LAPSES * self._coarse_centre
        return mixture

    def _at_fixations(self, density: Density, likelihood: Density, places: Array) -> Figures:
        figures = {
            "nss": metrics.nss(density, places),
            "information_gain": metrics.information_gain(likelihood, self.centre, places),
        }
        if len(self._elsewhere):
            figures["shuffled_auc"] = metrics.shuffled_auc(density, places, self._elsewhere)
        return figures

    def _between_maps(self, density: Density, people: Density) -> Figures:
        figures = {
            "cc": metrics.correlation(density, people),
            "kl": metrics.kl_divergence(density, people),
            "sim": metrics.similarity(density, people),
        }
        if self._with_emd:
            cell_deg = self._stimulus.shape[1] / density.shape[1] / self._stimulus.degree_px
            figures["emd_deg"] = cell_deg * metrics.earth_movers_distance(density, people)
        return figures


def _rank_figures(ranks: Ranks) -> Figures:
    return {
        "auc_judd": ranks.auc_judd(),
        "auc_borji": ranks.auc_borji(),
        "top_20": ranks.top_share(),
    }

"""The policy in the loop, with beliefs from an open-vocabulary detector."""

from collections.abc import Sequence

import cv2
import numpy as np
from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.priority.fitted import FittedSettings
from taskgaze.priority.grids import Map
from taskgaze.priority.learned.detector import Detector, load_detector
from taskgaze.priority.learned.pretrained import DEFAULT_DETECTOR
from taskgaze.priority.protocols import Target
from taskgaze.search.deep.candidates import prompt_for
from taskgaze.search.deep.irl.policy import GRID, Policy, Things, load_policy
from taskgaze.search.guided import peak
from taskgaze.search.inhibition import Tags
from taskgaze.search.loop import LoopSearcher, Parts
from taskgaze.search.models.floors import SampledSettings, Sampler
from taskgaze.search.protocols import Scene, Trail

# OWL-ViT's scores that stand for the least and the greatest of the detector it was fitted on.
_SCORES, _CHANCES = (0.07, 0.3), (0.5, 1.0)
_SAME_THING = 0.3  # intersection over union


class IrlSettings(FittedSettings, SampledSettings):
    """What `irl` takes."""

    sampled: bool = Field(False, description="Draw each fixation, in place of taking the best.")
    detector: str = Field(DEFAULT_DETECTOR, description="OWL-ViT's name on the hub, or its folder.")

    @property
    def is_random(self) -> bool:
        return self.sampled


class Irl(LoopSearcher):
    """Looks as people did, given what is where. Of 18 targets it also knows the usual context."""

    Settings = IrlSettings
    targets = ("text",)
    working_pixels = 1024 * 768

    def __init__(self, settings: IrlSettings, target: Target) -> None:
        self._policy, self._words = load_policy(settings.weights), str(target.text).casefold()
        self._detector = load_detector(settings.detector)
        self._seed = settings.seed if settings.sampled else None

    def parts(self, scene: Scene) -> Parts:
        labels = list(dict.fromkeys([*self._policy.labels, self._words]))
        things = _things(self._detector, scene.rgb, labels)
        return parts_of(self._policy, things, self._words, scene, self._seed)


def parts_of(policy: Policy, things: Things, target: str, scene: Scene, seed: int | None) -> Parts:
    """Return a search among any detector's things; with a seed, its fixations are drawn."""
    beliefs = policy.beliefs(things, target)

    def chances(_seen: Image, trail: Trail) -> Map:
        places = (trail.points_px + 0.5) / scene.rgb.shape[1::-1]
        found: Map = policy(beliefs, [places])[-1].softmax(0).reshape(GRID).numpy()
        return found

    select = peak if seed is None else Sampler(scene, seed)
    return Parts(guide=chances, inhibit=Tags(only_peaks=False), select=select)


def _things(detector: Detector, rgb: Image, labels: Sequence[str]) -> Things:
    found = detector.detect(rgb, [prompt_for(label) for label in labels])
    boxes = np.hstack([found.centres - found.sizes / 2, found.sizes]).astype(float)
    kept = [
        (label, int(box))
        for label, scores in enumerate(found.chances)
        if scores.max() > _SCORES[0]
        for box in cv2.dnn.NMSBoxes(boxes.tolist(), scores.tolist(), _SCORES[0], _SAME_THING)
    ]
    kinds, best = np.array(kept, int).reshape(-1, 2).T
    return Things(
        [labels[kind] for kind in kinds],
        np.interp(found.chances[kinds, best], _SCORES, _CHANCES),
        found.centres[best].astype(float),
        found.sizes[best].astype(float),
    )

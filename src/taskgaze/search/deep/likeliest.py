"""`likeliest`, the default: each saccade goes where it is likeliest to land on the target."""

from typing import cast

import numpy as np
from pydantic import Field
from scipy.special import expit, softmax

from taskgaze import settings
from taskgaze.arrays import Array, Image
from taskgaze.priority.grids import Map, cell_centres, grid_of
from taskgaze.priority.learned.backbone import load_backbone
from taskgaze.priority.learned.design import Design
from taskgaze.priority.learned.detector import load_detector
from taskgaze.priority.learned.pretrained import DEFAULT_DETECTOR
from taskgaze.priority.protocols import Target
from taskgaze.search.deep.candidates import LAYERS, Candidates, named, pictured
from taskgaze.search.loop import LoopSearcher, Parts
from taskgaze.search.protocols import Mask, Scene, Trail, Verdict

_EDGE_SHARE, _EDGE_FLOOR = 0.1, 0.002  # the doubt about a box's edge: of its size, and the image's
_MOST_OFF_CENTRE = 0.3  # of a box's size
_WORTH_A_LOOK = 0.1  # of the chance that it takes to say "found"
_ON_IT = 0.5
_CELLS = 160 * 120


class LikeliestSettings(settings.Settings):
    """What `likeliest` takes."""

    confidence: float = Field(0.5, gt=0, lt=1, description="The chance at which it says 'found'.")
    undershoot: float = Field(
        0.1, ge=0, le=1, description="A saccade falls short by this share, but stays on the object."
    )
    detector: str = Field(DEFAULT_DETECTOR, description="OWL-ViT's name on the hub, or its folder.")
    backbone: str = Field(Design().backbone, description="DINOv2's, for a template.")


class Likeliest(LoopSearcher):
    """Keeps a belief over candidate boxes, from which each look removes those that it is on."""

    Settings = LikeliestSettings
    targets = ("text", "template")
    working_pixels = 1024 * 768

    def __init__(self, settings: LikeliestSettings, target: Target) -> None:
        self._settings, self._words = settings, str(target.text)
        self._detector = load_detector(settings.detector) if target.text else None
        self._backbone = None if target.text else load_backbone(settings.backbone, LAYERS)

    def parts(self, scene: Scene) -> Parts:
        if self._detector:
            candidates = named(self._detector, scene.rgb, self._words)
        elif self._backbone:
            candidates = pictured(self._backbone, scene.rgb, scene.sought)
        belief = Belief(candidates, scene, self._settings)
        return Parts(
            guide=belief.priority,
            decide=belief.decide,
            region=belief.region,
            inhibit=belief.inhibit,
            select=belief.select,
        )


class Belief:
    """Which candidate is the target, given that none of those looked at so far was."""

    def __init__(self, candidates: Candidates, scene: Scene, settings: LikeliestSettings) -> None:
        self._centres, self._sizes, self._settings = candidates.centres, candidates.sizes, settings
        self._chances, self._shares = expit(candidates.log_odds), softmax(candidates.log_odds)
        self._size_px = np.array(scene.rgb.shape[1::-1], float)
        self._unseen = np.ones_like(self._shares)
        self._attended: int | None = None
        self._was_found = False
        rows, columns = map(cell_centres, grid_of(scene.rgb.shape, _CELLS))
        self._across, self._down = self._within(columns, 0), self._within(rows, 1)
        self._overlaps = self._covers(self._centres)

    def _within(self, places: Array | Map, axis: int) -> Array:
        """Return the (places, candidates) chance that each box spans each place along an axis."""
        sizes = self._sizes[:, axis]
        inside = sizes / 2 - np.abs(places[:, None] - self._centres[:, axis])
        return cast(Array, expit(inside / (_EDGE_SHARE * sizes + _EDGE_FLOOR)))

    def _covers(self, places: Array) -> Array:
        return self._within(places[:, 0], 0) * self._within(places[:, 1], 1)

    def _gaze(self, trail: Trail) -> Array:
        return cast(Array, (trail.gaze_px + 0.5) / self._size_px)

    def _map(self, shares: Array) -> Map:
        return ((self._down * shares) @ self._across.T).astype(np.float32)

    def priority(self, _seen: Image, _trail: Trail) -> Map:
        return self._map(self._shares)

    def decide(self, _priority: Map, trail: Trail) -> Verdict | None:
        confidence, self._attended = self._settings.confidence, None
        # The start was not chosen, and may be on the very edge of something, or on a lesser match.
        if len(trail.points_px) == 1:
            return None
        is_on = self._covers(self._gaze(trail)[None])[0] > _ON_IT
        if is_on.any():
            self._attended = int((self._chances * is_on).argmax())
            if self._chances[self._attended] >= confidence:
                self._was_found = True
                return Verdict.FOUND
        waiting = self._chances * self._unseen * ~is_on
        has_looked_enough = waiting.max() < _WORTH_A_LOOK * confidence
        return Verdict.NOT_HERE if has_looked_enough and not self._was_found else None

    def region(self) -> Mask | None:
        if (box := self._attended) is None:
            return None
        return np.outer(self._down[:, box] > _ON_IT, self._across[:, box] > _ON_IT)

    def inhibit(self, _priority: Map, trail: Trail) -> Map:
        if len(trail.points_px) > 1:
            covered = self._covers(self._gaze(trail)[None])[0]
            self._unseen *= np.where(covered > _ON_IT, 0, 1 - covered)
        return self._map(self._shares * self._unseen)

    def select(self, _priority: Map, trail: Trail) -> Array:
        best = (self._overlaps @ (self._shares * self._unseen)).argmax()
        centre, reach = self._centres[best], _MOST_OFF_CENTRE * self._sizes[best]
        short = np.clip(self._settings.undershoot * (self._gaze(trail) - centre), -reach, reach)
        return cast(Array, (centre + short) * self._size_px - 0.5)

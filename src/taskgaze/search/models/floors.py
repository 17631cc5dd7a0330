"""The two baselines that ignore the image: `chance` and `centre-prior`."""

from zlib import crc32

import numpy as np
from pydantic import Field

from taskgaze import settings
from taskgaze.arrays import Array, Image
from taskgaze.priority.grids import Map, grid_of
from taskgaze.priority.loading import load_model
from taskgaze.priority.protocols import Target
from taskgaze.search.inhibition import Tags
from taskgaze.search.loop import LoopSearcher, Parts
from taskgaze.search.protocols import Scene, Trail


class SampledSettings(settings.Settings):
    """What a model takes that draws its fixations at random."""

    seed: int = Field(0, ge=0, description="The same seed and image give the same path.")

    @property
    def is_random(self) -> bool:
        """Whether the seed matters, so that a score should average over several."""
        return True


class Sampler:
    """Draws a cell in proportion to its priority. Each image has a random stream of its own."""

    def __init__(self, scene: Scene, seed: int) -> None:
        self._rng = np.random.default_rng([seed, crc32(scene.rgb.tobytes())])

    def __call__(self, priority: Map, trail: Trail) -> Array:
        """Return the next fixation."""
        waits = self._rng.standard_exponential(priority.shape, np.float32)
        return trail.scene.peak_px(priority / (waits + np.float32(1e-12)))


class Chance(LoopSearcher):
    """Anywhere that has not just been looked at."""

    Settings = SampledSettings
    targets = ("none", "text", "template")

    def __init__(self, settings: SampledSettings, target: Target) -> None:
        self._seed = settings.seed

    def density(self, rgb: Image) -> Map:
        """Return the map from which fixations are drawn."""
        return np.ones(grid_of(rgb.shape, 80 * 60), np.float32)

    def parts(self, scene: Scene) -> Parts:
        density = self.density(scene.rgb)
        return Parts(
            guide=lambda *_: density,
            inhibit=Tags(only_peaks=False),
            select=Sampler(scene, self._seed),
        )


class CentrePrior(Chance):
    """Anywhere that has not just been looked at, but more often near the middle."""

    def density(self, rgb: Image) -> Map:
        return load_model("centre").evidence(rgb)

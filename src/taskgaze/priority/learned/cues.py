"""Maps that a readout sees beside the backbone's features, above all where the target may be.

No cue depends on what the target is, only on how well each place matches it. That is what lets a
readout that was fitted on one target serve for any other.
"""

from typing import cast

import cv2
import numpy as np

from taskgaze.arrays import Image
from taskgaze.priority.grids import Map, Shape, blur, resize
from taskgaze.priority.learned.detector import Boxes
from taskgaze.priority.matching import correlation


def cue_count(kind: str, layers: int) -> int:
    """Return how many cues there are for a kind of target."""
    return {"none": 2, "text": 24 + 2 * layers, "template": 18 + 4 * layers}[kind]


def plain_cues(rgb: Image, grid: Shape) -> Map:
    """Return the lightness and the amount of fine detail, which place edges within a patch."""
    grey = cv2.cvtColor(resize(rgb, (4 * grid[0], 4 * grid[1])), cv2.COLOR_RGB2GRAY)
    light = grey.astype(np.float32) / 255
    detail = np.abs(light - cv2.GaussianBlur(light, (0, 0), 1.5))
    return np.array([resize(light, grid) - 0.5, 4 * np.sqrt(resize(detail, grid)) - 0.5])


def scene_cues(plain: Map, free_viewing_logits: Map) -> Map:
    """Return the plain cues, clutter, and where people would look with no task, at three scales."""
    density, flatter = _softmax(free_viewing_logits), _softmax(0.3 * free_viewing_logits)
    free = np.array([density, blur(density, 2.5), blur(density, 6.0), blur(flatter, 1.5)])
    clutter = [2 * blur(plain[1], sd) for sd in (1.5, 5.0)]
    return np.concatenate([plain, clutter, _log_odds(free)])


def text_cues(found: Boxes, features: Map, grid: Shape) -> Map:
    """Return cues from boxes that were scored against the target, and then against any object."""
    logs = np.log(found.chances + 1e-9)
    weights = np.array([_softmax(sharpness * logs[0]) for sharpness in (3.0, 1.5, 0.7)])
    blobs = np.concatenate([found.blobs(weights, grid, spread) for spread in (0.15, 0.4)])
    things = found.blobs(_softmax(logs[1]), grid, 0.25)
    maps = np.concatenate([blobs, [things, blur(things, 2.0)]])
    confidence = blur(found.highest(np.sqrt(found.chances[0]), grid), 1.0) * 3
    return np.concatenate([_log_odds(maps), [confidence], _around(blobs[1], features)])


def template_cues(rgb: Image, template: Image, features: Map, sought: Map, grid: Shape) -> Map:
    """Return cues from the template's pixels, and from its own (layers, channels) features."""
    match = correlation(rgb, template)
    reach = np.ones(
        [-(-side // cells) for side, cells in zip(match.shape, grid, strict=True)], np.uint8
    )
    best = resize(cast(Map, cv2.dilate(match, reach)), grid)
    alike = _likeness(features, sought, grid)
    # An exact copy decides the matter; failing that, the features do.
    pointer = _softmax(-6 * np.log(1.01 - best) + 4 * alike[len(alike) // 2 :].mean(axis=0))
    light = plain_cues(rgb, grid)[0] + 0.5
    shade = blur(np.abs(light - np.float32(template.mean() / 255)), 1.0) * 4
    return np.concatenate(
        [
            [2 * best, 3 * blur(best, 2.0), shade],
            alike,
            blur(alike, 2.5),
            _around(pointer, features),
        ]
    )


def _around(pointer: Map, features: Map) -> Map:
    """Return what is near the likely places, level with them, on the way to them or like them."""
    grid = pointer.shape
    level = pointer.mean(axis=1, keepdims=True).repeat(grid[1], axis=1)
    halfway = np.zeros_like(pointer)
    top, left = grid[0] // 4, grid[1] // 4
    halfway[top:, left:][: grid[0] // 2, : grid[1] // 2] = 4 * resize(pointer, features.shape)
    near = [blur(pointer, sd) for sd in (1.0, 2.5, 6.0, 11.0)]
    maps = _log_odds(np.array([*near, blur(level, 2.0), blur(halfway, 3.0)]))
    weights = resize(pointer, features.shape)
    alike = _likeness(features, np.tensordot(weights / weights.sum(), features, axes=2), grid)
    return np.concatenate([maps, [np.sqrt(near[0] * pointer.size) / 4], alike, blur(alike, 2.5)])


def _likeness(features: Map, sought: Map, grid: tuple[int, ...]) -> Map:
    """Return for each layer how like `sought` each patch is, beyond what all patches share."""
    mean = features.mean(axis=(0, 1))
    patches = features - mean
    lengths = np.sqrt(np.einsum("rclk,rclk->lrc", patches, patches))
    along = np.einsum("rclk,lk->lrc", patches, sought - mean) / (lengths + 1e-3)
    scores = along / (2 * along.std(axis=(1, 2), keepdims=True) + 1e-3)
    return np.array([resize(np.ascontiguousarray(each), grid) for each in scores])


def _softmax(logits: Map) -> Map:
    weights = np.exp(np.maximum(logits - logits.max(), -40))
    return cast(Map, weights / weights.sum())


def _log_odds(densities: Map) -> Map:
    """Return log(density / uniform), with a floor, at about unit scale."""
    return cast(Map, np.log(densities * densities[0].size + np.float32(0.03)) / 2)

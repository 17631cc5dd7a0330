"""The places that might hold a target, each with the odds that it does."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.special import logit

from taskgaze.arrays import Array, Image
from taskgaze.priority.grids import Map, grid_of, resize
from taskgaze.priority.learned.backbone import Backbone
from taskgaze.priority.learned.detector import Detector
from taskgaze.priority.matching import correlation

LAYERS = (8, 10, 12)
_MOST = 40
_EVEN_ODDS_SCORE = 0.07  # OWL-ViT's score at which misses and false alarms are about as common
_LOGITS_A_SCORE_LOGIT = 2.0

_SCALES = (1.0, 0.7, 1.4)
_PATCHES, _TEMPLATE_PATCHES, _CELLS = 900, 64, 160 * 120
# A logistic regression on patches of photographs, as they were and turned, resized and relit.
_BY_PIXELS, _BY_FEATURES, _BIAS = 8.0, 17.0, -5.8
_CHANCE_MISMATCH = 0.22  # 1 − correlation; unrelated things often come this close


@dataclass(frozen=True)
class Candidates:
    """Boxes, in shares of the image's width and height.

    Attributes:
        centres: (n, 2) x and y.
        sizes: (n, 2) widths and heights.
        log_odds: (n,) that each holds the target.
    """

    centres: Array
    sizes: Array
    log_odds: Array


def prompt_for(words: str) -> str:
    """Return the form of words on which the detector was trained."""
    return f"a photo of a {words}"


def named(detector: Detector, rgb: Image, words: str) -> Candidates:
    """Return the detector's best boxes."""
    found = detector.detect(rgb, [prompt_for(words)])
    scores = found.chances[0].astype(float).clip(1e-9, 1 - 1e-9)
    best = np.argsort(-scores)[:_MOST]
    log_odds = _LOGITS_A_SCORE_LOGIT * (logit(scores[best]) - logit(_EVEN_ODDS_SCORE))
    return Candidates(found.centres[best].astype(float), found.sizes[best].astype(float), log_odds)


def pictured(backbone: Backbone, rgb: Image, template: Image) -> Candidates:
    """Return the best matches. Pixels settle an exact copy, and features another view."""
    by_pixels, by_features = _template_evidence(backbone, rgb, template)
    log_odds = _BY_PIXELS * by_pixels + _BY_FEATURES * by_features + _BIAS
    size = np.divide(template.shape[1::-1], rgb.shape[1::-1])
    reach = np.maximum(size[::-1] * log_odds.shape / 4, 1).astype(int)
    rows, columns = np.nonzero(log_odds == cv2.dilate(log_odds, np.ones(2 * reach + 1, np.uint8)))
    best = np.argsort(-log_odds[rows, columns])[:_MOST]
    centres = (np.column_stack([columns, rows])[best] + 0.5) / log_odds.shape[::-1]
    return Candidates(
        centres, np.tile(size, (len(best), 1)), log_odds[rows, columns][best].astype(float)
    )


def _template_evidence(backbone: Backbone, rgb: Image, template: Image) -> tuple[Map, Map]:
    """Return how far the pixels match beyond chance at any of three sizes, and a cosine."""
    grid, matches = grid_of(rgb.shape, _CELLS), []
    for scale in _SCALES:
        shape = np.clip(np.multiply(template.shape[:2], scale).astype(int), 1, rgb.shape[:2])
        match = correlation(rgb, resize(template, tuple(shape.tolist())))
        cell = np.ones(-(-np.array(match.shape) // grid), np.uint8)
        matches.append(resize(cv2.dilate(match, cell), grid))
    patches, own = (
        backbone.features(picture, grid_of(picture.shape, count)).flatten(2).float().cpu().numpy()
        for picture, count in ((rgb, _PATCHES), (template, _TEMPLATE_PATCHES))
    )
    usual = patches.mean(axis=(0, 1))  # what every place has cannot tell them apart
    patches, sought = patches - usual, own[1:-1, 1:-1].mean(axis=(0, 1)) - usual  # not its border
    cosine = patches @ sought / (np.linalg.norm(patches, axis=2) * np.linalg.norm(sought) + 1e-6)
    smooth = cv2.GaussianBlur(cosine, (0, 0), 0.6)
    by_pixels = np.log(_CHANCE_MISMATCH / (1.01 - np.max(matches, axis=0))).clip(0)
    return by_pixels, resize(np.asarray(smooth, np.float32), grid)

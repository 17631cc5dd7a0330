"""From an image and a target to a readout's inputs, in the same way for fitting and for use."""

import numpy as np
import torch

from taskgaze.arrays import Image
from taskgaze.errors import InputError
from taskgaze.priority.grids import Map, Shape, cell_centres, grid_of
from taskgaze.priority.learned import cues
from taskgaze.priority.learned.backbone import load_backbone
from taskgaze.priority.learned.design import Design, Fitted, shipped_readout
from taskgaze.priority.learned.detector import load_detector
from taskgaze.priority.learned.readout import ENLARGEMENT, Inputs
from taskgaze.priority.learned.views import WHOLE, Framing
from taskgaze.priority.protocols import Target

_TEMPLATE_PATCHES = 16
_ANY_OBJECT = "object"


class Observer:
    """Runs the pretrained networks. A search also sees what free viewing would do."""

    def __init__(self, design: Design, detector: str) -> None:
        self._design = design
        self._backbone = load_backbone(design.backbone, design.layers)
        if self._backbone.channels != design.channels:
            raise InputError(f"{design.backbone}: not the backbone that the readout was fitted on.")
        self._free_viewing = None if design.kind == "none" else shipped_readout("none")
        self._detector = load_detector(detector) if design.kind == "text" else None

    def inputs(self, rgb: Image, target: Target, framing: Framing = WHOLE) -> Inputs:
        """Describe one image. `framing` says which part of a larger one it shows."""
        patches = grid_of(rgb.shape, self._design.patches)
        grid = (ENLARGEMENT * patches[0], ENLARGEMENT * patches[1])
        features, plain = self._backbone.features(rgb, patches).cpu(), cues.plain_cues(rgb, grid)
        seen = Inputs(features, torch.tensor(plain), torch.tensor(place_terms(grid, framing)))
        if self._free_viewing is None:
            return seen
        free = cues.scene_cues(plain, logits_of(self._free_viewing, seen))
        guided = self._target_cues(rgb, target, features.float().numpy(), grid)
        stack = np.concatenate([free, guided], dtype=np.float32)
        return Inputs(features, torch.tensor(stack), seen.place)

    def _target_cues(self, rgb: Image, target: Target, features: Map, grid: Shape) -> Map:
        if self._detector:
            found = self._detector.detect(rgb, (str(target.text), _ANY_OBJECT))
            return cues.text_cues(found, features, grid)
        if (template := target.template) is None:
            raise InputError("This readout needs a template.")
        own = self._backbone.features(template, grid_of(template.shape, _TEMPLATE_PATCHES))
        sought = own.float().mean((0, 1)).cpu().numpy()
        return cues.template_cues(rgb, template, features, sought, grid)


def place_terms(grid: Shape, framing: Framing = WHOLE) -> Map:
    """Return x², y², y and 1, with x and y from −1 to 1 across the whole image."""
    across = framing.left + framing.width * cell_centres(grid[1])
    down = framing.top + framing.height * cell_centres(grid[0])
    x, y = np.meshgrid(2 * (across[::-1] if framing.mirrored else across) - 1, 2 * down - 1)
    return np.array([x**2, y**2, y, np.ones_like(x)], np.float32)


def logits_of(fitted: Fitted, seen: Inputs) -> Map:
    """Return the readout's log map of one image."""
    batch = Inputs.stack([seen], next(fitted.readout.parameters()).device)
    with torch.no_grad():
        logits: Map = fitted.readout(batch.in_float32())[0].cpu().numpy()
    return logits

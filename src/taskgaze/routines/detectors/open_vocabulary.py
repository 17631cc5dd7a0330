"""Finding whatever the labels describe, with OWL-ViT (Minderer et al. 2022). It needs torch."""

import numpy as np
from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.errors import InputError, needs_extra
from taskgaze.geometry.view import View
from taskgaze.robot import Context
from taskgaze.routines.detectors.boxes import best_boxes
from taskgaze.routines.protocols import Findings
from taskgaze.settings import Settings


class OpenVocabularySettings(Settings):
    """The `open-vocabulary` detector."""

    model: str = Field(
        "google/owlvit-base-patch32", description="An OWL-ViT model's hub name, or its folder."
    )
    prompts: dict[str, str] = Field({}, description="Words for a label; by default the label.")
    min_score: float = Field(0.1, gt=0, lt=1, description="Less certain boxes are dropped.")


class OpenVocabularyDetector:
    """Looks for all the tracked labels in one pass over the image."""

    Settings = OpenVocabularySettings

    def __init__(self, settings: OpenVocabularySettings, context: Context) -> None:
        self._labels = list(dict.fromkeys([*context.labels, *settings.prompts]))
        if not self._labels:
            raise InputError("camera.detector: nothing to look for; add a `track` with a label.")
        with needs_extra("learned", "The open-vocabulary detector"):
            from taskgaze.priority.learned.detector import load_detector

        self._detector, self._min_score = load_detector(settings.model), settings.min_score
        words = [settings.prompts.get(label, label.replace("_", " ")) for label in self._labels]
        self._texts = [f"a photo of a {each}" for each in words]

    def measure(self, rgb: Image, view: View) -> Findings:
        boxes, detections = self._detector.detect(rgb, self._texts), []
        size_px = np.array([view.lens.width_px, view.lens.height_px], float)
        boxes_px = np.hstack([boxes.centres * size_px, boxes.sizes * size_px])
        for label, chances in zip(self._labels, boxes.chances.astype(float), strict=True):
            detections += best_boxes(label, boxes_px, chances, self._min_score)
        return Findings(detections)

"""Finding faces with YuNet (Wu, Peng and Yu 2023; MIT licence). It needs no torch."""

import numpy as np
from pydantic import Field

from taskgaze.arrays import Image
from taskgaze.geometry.view import View
from taskgaze.robot import Context
from taskgaze.routines.detectors.boxes import best_boxes, label_for
from taskgaze.routines.detectors.grid_network import STRIDES_PX, GridNetwork
from taskgaze.routines.detectors.weights import Weights
from taskgaze.routines.protocols import Findings
from taskgaze.settings import RelativePath, Settings

YUNET = Weights(
    "face_detection_yunet_2023mar.onnx",
    "https://huggingface.co/opencv/face_detection_yunet/resolve/main/"
    "face_detection_yunet_2023mar.onnx",
    "8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
)


class FaceSettings(Settings):
    """The `face` detector."""

    model: RelativePath | None = Field(None, description="A YuNet ONNX file; else downloaded once.")
    min_score: float = Field(0.8, gt=0, lt=1, description="Less certain faces are dropped.")
    size_px: int = Field(640, ge=64, le=2048, description="Longer side of the image it examines.")


class FaceDetector:
    """Finds faces with YuNet.

    Decodes the network itself, since `cv2.FaceDetectorYN` reads it only from OpenCV 4.8.
    """

    Settings = FaceSettings

    def __init__(self, settings: FaceSettings, context: Context) -> None:
        self._label, self._min_score = label_for("face", context.labels), settings.min_score
        outputs = [[f"{kind}_{stride}" for stride in STRIDES_PX] for kind in ("cls", "obj", "bbox")]
        file = settings.model or YUNET.path()
        self._network = GridNetwork(file, outputs, context.camera.lens, settings.size_px, padding=0)

    def measure(self, rgb: Image, view: View) -> Findings:
        p_face, p_object, offsets = self._network.run(rgb)
        scores = np.sqrt(np.clip(p_face * p_object, 0, 1))[:, 0]
        boxes_px = self._network.boxes_px(offsets)
        return Findings(best_boxes(self._label, boxes_px, scores, self._min_score))

"""Finding litter: the centres of purple blobs."""

import cv2

from taskgaze.arrays import Image
from taskgaze.geometry.view import View
from taskgaze.routines.ground import GroundRoutine, coloured, in_sight
from taskgaze.routines.protocols import Findings

LITTER_HEIGHT_M = 0.1
_PURPLE = (130, 90, 40), (160, 255, 255)
_MIN_AREA_PX = 8
_WHOLE_SD_M, _CUT_SD_M = 0.03, 0.08


class LitterRoutine(GroundRoutine):
    """Measures the x and y of each piece's centre."""

    def measure(self, rgb: Image, view: View) -> Findings:
        _, _, boxes, centroids_px = cv2.connectedComponentsWithStats(coloured(rgb, *_PURPLE))
        centres_m = view.ground_points_m(centroids_px[1:].astype(float), LITTER_HEIGHT_M / 2)
        pieces = []
        for (left, top, width, height, area_px), (x_m, y_m) in zip(
            boxes[1:].tolist(), centres_m.tolist(), strict=True
        ):
            gaps_px = left, top, rgb.shape[1] - left - width, rgb.shape[0] - top - height
            if area_px >= _MIN_AREA_PX:
                pieces.append((x_m, y_m, _WHOLE_SD_M if all(gaps_px) else _CUT_SD_M))
        return Findings(measurements={"litter": in_sight(pieces)})

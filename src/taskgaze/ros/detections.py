"""An outside detector's `vision_msgs/Detection2DArray`, as detections in the file's lens."""

from collections.abc import Callable
from typing import Any

import numpy as np

from taskgaze.errors import MissingExtraError
from taskgaze.geometry.lens import Lens
from taskgaze.health import Health
from taskgaze.records import Detection
from taskgaze.ros.calibration import Calibration
from taskgaze.ros.node import TaskgazeNode
from taskgaze.ros.stamped_topic import StampedTopic
from taskgaze.ros.topic_feed import CalibrationTopic
from taskgaze.routines.outside import OutsideSettings


class DetectionTopic:
    """Listens to an outside detector, which copies each image's stamp to its answer.

    Attributes:
        arrivals: When its answers have come.
    """

    def __init__(
        self,
        node: TaskgazeNode,
        settings: OutsideSettings,
        calibration: CalibrationTopic | None,
        image_size_px: Callable[[], tuple[int, int] | None],
        callback: Callable[[float, list[Detection]], None],
    ) -> None:
        """Pixels count in the camera's images, else its calibration's, else the file's size."""
        try:
            from vision_msgs.msg import Detection2DArray
        except ModuleNotFoundError as error:
            raise MissingExtraError(
                "An outside detector needs vision_msgs: apt install ros-$ROS_DISTRO-vision-msgs"
            ) from error
        lens = node.scenario.camera.lens

        def receive(message: Any, stamp_s: float) -> None:
            known = calibration.latest if calibration else None
            size_px = image_size_px() or (
                known.size_px if known else (lens.width_px, lens.height_px)
            )
            callback(stamp_s, detections_of(message, settings, lens, size_px, known))

        self.arrivals = StampedTopic(node, [settings.topic], [Detection2DArray], receive)

    @property
    def health(self) -> Health:
        """Whether detections are arriving, or why not."""
        return self.arrivals.health_of("detections", "Check the detector.")


def detections_of(
    message: Any,
    settings: OutsideSettings,
    lens: Lens,
    size_px: tuple[int, int],
    calibration: Calibration | None = None,
) -> list[Detection]:
    """Give each box its likeliest class. `size_px` is that of the images that were examined."""
    names, rows = [], []
    for found in message.detections:
        if found.results:
            best = max((each.hypothesis for each in found.results), key=lambda each: each.score)
            box, centre = found.bbox, found.bbox.center.position
            names.append((settings.labels.get(best.class_id, best.class_id), found.id or None))
            rows.append((centre.x, centre.y, box.size_x, box.size_y, best.score))
    if not rows:
        return []
    table = np.array(rows)
    scale = np.array([lens.width_px, lens.height_px]) / size_px
    if calibration:
        table[:, :2] = calibration.straighten_points(table[:, :2].copy(), size_px)
    else:
        table[:, :2] = (table[:, :2] + 0.5) * scale - 0.5
    table[:, 2:4] *= scale
    usable = np.isfinite(table).all(axis=1) & (table[:, 4] >= settings.min_score)
    return [
        Detection(label=label, id=hint, u_px=u, v_px=v, width_px=w, height_px=h, score=score)
        for (label, hint), (u, v, w, h, score), keep in zip(
            names, table.tolist(), usable, strict=True
        )
        if keep
    ]

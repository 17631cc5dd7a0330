"""The cost of the guard, of a driver's cycle and of each detector, in processor time."""

import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from math import sin
from pathlib import Path

import cv2
import numpy as np
import torch
from matplotlib import cbook
from PIL import Image
from threadpoolctl import threadpool_limits

from benchmarks.tables import print_table
from taskgaze import InputError
from taskgaze.heads import Guard
from taskgaze.robot import CameraSettings, Context, HeadSettings
from taskgaze.routines import Frame
from taskgaze.routines.detectors.face import YUNET
from taskgaze.routines.perception import Perception
from tests.heads.rigs import Rig
from tests.routines.detectors.reference_detr import reference_detr

HEAD = HeadSettings(pan_limits_deg=(-90, 90), tilt_limits_deg=(-30, 45), max_speed_deg_s=120)
SIZES_PX = ((640, 480), (1920, 1080))


def median_ms(call: Callable[[], object], repeats: int) -> float:
    """Time a call on this thread, after one to warm up."""
    call()
    times_s = []
    for _ in range(repeats):
        started_s = time.thread_time()
        call()
        times_s.append(time.thread_time() - started_s)
    return 1000 * float(np.median(times_s))


def head_rows() -> Iterator[tuple[str, str]]:
    """Time the guard, then each driver's reading and command against its emulator."""
    guard, ticks = Guard(HEAD), count()

    def guard_cycles() -> None:
        for _ in range(1000):
            guard.set_goal(sin(now_s := next(ticks) / 64), 0.3 * sin(3 * now_s), now_s)
            guard.advance(now_s + 1 / 64)

    yield "guard", f"{median_ms(guard_cycles, 20) / 1000:.4f}"
    for make in ("xl430", "ax12", "sts3215", "ptu", "visca", "onvif"):
        with tempfile.TemporaryDirectory() as folder:
            rig = Rig.plug_in(make, Path(folder))
            head = rig.opened()
            yield make, f"{median_ms(lambda head=head: head.move(*head.read()), 100):.2f}"
            head.close()
            rig.wire.unplug()


def detector_ms(detector: str, label: str, rgb: np.ndarray) -> str:
    """Time one detector, or say that its model is missing."""
    camera = CameraSettings(
        width_px=rgb.shape[1], height_px=rgb.shape[0], hfov_deg=60, detector=detector
    )
    try:
        perception = Perception(Context(camera, HEAD, np.random.default_rng(0), labels=(label,)))
    except InputError:
        return "no model"
    repeats = 3 if detector in ("person", "open-vocabulary") else 30
    return f"{median_ms(lambda: perception.observe(Frame(rgb, 0, 0, 0)), repeats):.1f}"


def opencv_face_ms(rgb: np.ndarray) -> str:
    """Time OpenCV's own wrapper of the same network, on the same pixels."""
    size_px = 640, 640 * rgb.shape[0] // rgb.shape[1]
    try:
        peer = cv2.FaceDetectorYN.create(str(YUNET.path()), "", size_px, 0.8)
    except InputError:
        return "no model"
    bgr = np.ascontiguousarray(rgb[..., ::-1])
    return f"{median_ms(lambda: peer.detect(cv2.resize(bgr, size_px)), 30):.1f}"


def transformers_detr_ms(rgb: np.ndarray) -> str:
    """Time the same network in torch, on an image of the size that `person` examines."""
    pixels = torch.rand(1, 3, 416 * rgb.shape[0] // rgb.shape[1], 416)
    return f"{median_ms(partial(reference_detr(), pixels), 3):.1f}"


def main() -> None:
    """Print the tables."""
    cv2.setNumThreads(1)
    torch.set_num_threads(1)
    threadpool_limits(1)
    print_table("One cycle of the head", ["Part", "ms"], head_rows())
    portrait = Image.open(cbook.get_sample_data("grace_hopper.jpg"))
    images = [np.array(portrait.resize(size_px)) for size_px in SIZES_PX]
    labels = {"colour": "red", "aruco": "marker", "face": "face", "person": "person"}
    rows = [
        [f"`{detector}`", *(detector_ms(detector, label, rgb) for rgb in images)]
        for detector, label in (labels | {"open-vocabulary": "person"}).items()
    ]
    rows.insert(4, ["DETR in transformers, for comparison", *map(transformers_detr_ms, images)])
    rows.insert(3, ["`cv2.FaceDetectorYN`, for comparison", *map(opencv_face_ms, images)])
    sizes = [f"{width} × {height}, ms" for width, height in SIZES_PX]
    print_table("One frame, on one core", ["Detector", *sizes], rows)


if __name__ == "__main__":
    main()

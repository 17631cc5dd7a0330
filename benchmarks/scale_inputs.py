"""Made-up input files of any size, for timing. Each is written into the working folder."""

import json
from pathlib import Path

import cv2
import numpy as np
from matplotlib import cbook

from benchmarks.sweep_speed import sweep_text
from taskgaze import Detection, GazeController, Observation
from taskgaze.recording.recorder import Recorder
from tests.ros import devices

STEPS, ROW_HZ, FRAME_HZ = 12, 10, 30
_PORTRAIT = cv2.imread(str(cbook.get_sample_data("grace_hopper.jpg", asfileobj=False)))


def photo(megapixels: float = 0.3072, number: int = 0) -> str:
    """Write a 4:3 photograph, which `number` shifts sideways."""
    height_px = round((megapixels * 1e6 * 3 / 4) ** 0.5)
    picture = cv2.resize(np.roll(_PORTRAIT, 5 * number, axis=1), (height_px * 4 // 3, height_px))
    cv2.imwrite(name := f"photo-{height_px}-{number}.jpg", picture)
    return name


def template() -> str:
    """Write the face in the first photograph."""
    cv2.imwrite("face.png", cv2.imread(photo())[100:260, 230:430])
    return "face.png"


def fixations(images: int) -> str:
    """Write that many photographs, and ten fixations on each by each of 15 observers."""
    rng, lines = np.random.default_rng(0), ["image,observer,x,y"]
    for name in (photo(number=number) for number in range(images)):
        for row, (x, y) in enumerate(rng.normal((320, 240), 70, (150, 2))):
            lines.append(f"{name},p{row // 10},{x:.1f},{y:.1f}")
    return _write(f"fixations-{images}.csv", "\n".join(lines))


def scores(rows: int, seed: int = 0) -> str:
    """Write a weak classifier's scores for steps that come round in order."""
    rng = np.random.default_rng(seed)
    steps = np.repeat(np.arange(rows) % STEPS, rng.integers(100, 400, rows))[:rows]
    table = np.eye(STEPS)[steps] + rng.normal(0, 0.9, (rows, STEPS))
    lines = [",".join(["time_s", "step", *(f"score:s{n}" for n in range(STEPS))])]
    for row, (step, own) in enumerate(zip(steps, table.round(3).tolist(), strict=True)):
        lines.append(",".join(map(str, [row / ROW_HZ, f"s{step}", *own])))
    return _write(f"scores-{rows}-{seed}.csv", "\n".join(lines))


def robot(behaviours: int = 3) -> str:
    """Write a robot that tracks people, explores, and revisits places."""
    places = [
        {"type": "revisit", "name": f"place {n}", "pan_deg": 70 - 5 * n, "every_s": 4}
        for n in range(behaviours - 2)
    ]
    jobs = [{"type": "track", "label": "person"}, "explore", *places]
    tree = devices.robot({"width_px": 640, "height_px": 480}, behaviours=jobs)
    return _write(f"robot-{behaviours}.yaml", json.dumps(tree, indent=2))


def sweep(episodes: int) -> str:
    """Write a sweep of two arbiters."""
    return _write(f"sweep-{episodes}.yaml", sweep_text(episodes))


def recording(seconds: int) -> str:
    """Record a camera that sees three people."""
    controller, rng = GazeController.from_file(robot()), np.random.default_rng(0)
    rgb, path = cv2.imread(photo())[..., ::-1].copy(), Path(f"run-{seconds}.mcap")
    with Recorder(path, controller.scenario, 0) as recorder:
        for frame in range(seconds * FRAME_HZ):
            found = [
                Detection(label="person", u_px=u, v_px=240.0) for u in rng.normal([99, 320, 540])
            ]
            seen = Observation(stamp_s=frame / FRAME_HZ, detections=found)
            recorder.add(seen, controller.step(seen), rgb)
    return path.name


def _write(name: str, text: str) -> str:
    Path(name).write_text(text + "\n", encoding="utf-8")
    return name

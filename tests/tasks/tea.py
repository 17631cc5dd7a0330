"""A small task, and made-up runs and scores of it."""

import numpy as np

from taskgaze.records import TaskEvidence
from taskgaze.tasks.graph import Task
from taskgaze.tasks.learning import Moment
from taskgaze.tasks.scores.recordings import Recording

TEA_YAML = """\
steps:
  boil: {objects: kettle, duration_s: 4}
  bag: {objects: box, duration_s: 4}
  pour: {needs: [boil, bag], objects: cup, duration_s: 4}
  stir: {needs: pour, objects: spoon, duration_s: 4}
"""
OBJECTS = {"boil": "kettle", "bag": "box", "pour": "cup", "stir": "spoon", "pause": "window"}
NEEDS = {"pour": ["boil", "bag"], "stir": "pour"}
NAMES = ["boil", "bag", "pour", "stir"]
TEA = Task(
    steps={n: {"needs": NEEDS.get(n), "objects": OBJECTS[n], "duration_s": 4} for n in NAMES}
)


def moments(steps, rows_each=8, rng=None, noise=0.0):
    """Someone looks at each step's object. `noise` is the share that is wrong, and missing too."""
    run = []
    for row, step in enumerate(np.repeat(steps, rows_each).tolist()):
        values = [OBJECTS[step], step != "pause", step == "stir"]
        if noise:
            wrong = [str(rng.choice([*OBJECTS.values()])), *(rng.random(2) < 0.5).tolist()]
            kinds = rng.choice(3, size=3, p=[1 - 2 * noise, noise, noise])
            values = [(*each, None)[k] for *each, k in zip(values, wrong, kinds, strict=True)]
        fields = dict(zip(("gaze_object", "reaching", "hand_is_quick"), values, strict=True))
        evidence = TaskEvidence(stamp_s=row / 2, **fields)
        run.append(Moment(evidence, step, OBJECTS[step], "spoon" if step == "stir" else "nothing"))
    return run


def evidence(*arguments, **options):
    return [moment.evidence for moment in moments(*arguments, **options)]


def recording(rng, rate_hz=2.0):
    """A weak classifier's margins over one go at tea."""
    order = [*rng.permutation(2), 2, 3]
    steps = np.repeat(order, (rng.uniform(10, 25, 4) * rate_hz).astype(int))
    scores = np.eye(4)[steps] + rng.normal(0, 0.9, (len(steps), 4))
    return Recording(np.arange(len(steps)) / rate_hz, scores.round(3), steps)

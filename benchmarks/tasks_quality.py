"""The sandwich, anticipation and the crossing, on seeds that nothing was learned from."""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import compress, groupby, pairwise
from pathlib import Path

import numpy as np
from scipy.signal import lfilter

from benchmarks.tables import print_table
from taskgaze import Detection, GazeController, Observation
from taskgaze.experiments.comparison import summarise
from taskgaze.experiments.episode import Episode, SimulatedHead
from taskgaze.experiments.intervals import mean_of
from taskgaze.experiments.sandwich_runs import labelled_run
from taskgaze.geometry.view import View
from taskgaze.records import TaskEvidence
from taskgaze.scenario import load_scenario
from taskgaze.tasks.graph import PAUSE
from taskgaze.tasks.learning import Moment, learn_net
from taskgaze.tasks.model import TaskModel
from taskgaze.tasks.net import OTHER, Net
from taskgaze.tasks.scores.softmax import fit_softmax

SANDWICH = load_scenario("sandwich")
SHIPPED = SANDWICH.task_model.build().net
TASK, OBJECTS = SHIPPED.task, (*SHIPPED.task.objects, OTHER)
WATCHER = Path(__file__).parents[1] / "examples/kitchen_watcher.yaml"
CORRUPTED = 0.3

Runs = Sequence[Sequence[Moment]]
Recogniser = Callable[[Sequence[Moment]], Sequence[int]]


def making(played: dict[str, list[Episode]]) -> Iterator[list[str]]:
    """Compare arbiters on the same tables."""
    times_s = {name: np.array([e.totals["time_s"] for e in own]) for name, own in played.items()}
    for name, episodes in played.items():
        totals = {key: np.array([e.totals[key] for e in episodes]) for key in episodes[0].totals}
        yield [
            name,
            *(f"{totals[key].sum()} of {len(episodes)}" for key in ("completed", "drink_poured")),
            f"{mean_of(times_s[name]):.1f}",
            f"{mean_of(times_s[name] - times_s['most-to-gain']):+.1f}",
            f"{mean_of(totals['misses']):.1f}",
            f"{mean_of(100 * totals['step_accuracy']):.1f}",
        ]


def recognising(runs: Runs) -> Iterator[list[str]]:
    """Score recognisers on clean and corrupted evidence. Each half of the runs tests the other."""
    rng, columns = np.random.default_rng(0), []
    for given in (runs, [[_corrupt(moment, rng) for moment in run] for run in runs]):
        right = {}
        for learned, tested in ((given[::2], given[1::2]), (given[1::2], given[::2])):
            recognisers = {
                "Task net, as shipped": _filtering(SHIPPED),
                "Task net, learned from such evidence": _filtering(learn_net(TASK, learned)),
                "Task net, from the task file alone": _filtering(Net.assumed(TASK, SHIPPED.tick_s)),
                "No task model: the frame and the time": _classifying(learned, ()),
                "No task model: also the last 10 s": _classifying(learned, (0.4, 2.0, 10.0)),
            }
            for name, recogniser in recognisers.items():
                right.setdefault(name, []).extend(_right(r, recogniser(r)) for r in tested)
        columns.append(right)
    for name in columns[0]:
        yield [name, *(f"{mean_of(column[name]):.1f}" for column in columns)]


def _corrupt(moment: Moment, rng: np.random.Generator) -> Moment:
    """Replace each value, with a chance of `CORRUPTED`, by one drawn at random."""
    drawn = {
        "gaze_object": OBJECTS[rng.integers(len(OBJECTS))],
        "reaching": rng.random() < 0.5,
        "hand_is_quick": rng.random() < 0.5,
    }
    changes = {name: value for name, value in drawn.items() if rng.random() < CORRUPTED}
    return replace(moment, evidence=replace(moment.evidence, **changes))


def _right(run: Sequence[Moment], answers: Sequence[int]) -> float:
    pairs = zip(run, answers, strict=True)
    return 100 * np.mean([m.step == SHIPPED.steps[n] for m, n in pairs if m.step != PAUSE])


def _filtering(net: Net) -> Recogniser:
    def answer(run: Sequence[Moment]) -> list[int]:
        model = TaskModel(net)
        return [model.update(moment.evidence).argmax() for moment in run]

    return answer


def _classifying(runs: Runs, memories_s: Sequence[float]) -> Recogniser:
    """Fit a logistic regression on the evidence, and on its fading means."""

    def features(run: Sequence[Moment]) -> np.ndarray:
        now = np.array([_indicators(moment.evidence) for moment in run], float)
        rates = [SHIPPED.tick_s / memory_s for memory_s in memories_s]
        means = [lfilter([rate], [1, rate - 1], now[:, :-10], axis=0) for rate in rates]
        return np.hstack([now, *means])

    rows = np.concatenate([features(run) for run in runs])
    steps = np.array([SHIPPED.steps.index(moment.step) for run in runs for moment in run])
    no_own = np.zeros((len(rows), len(SHIPPED.steps), 1))
    _, weights, _ = fit_softmax(no_own, rows, steps, len(rows))
    return lambda run: (features(run) @ weights).argmax(axis=1)


def _indicators(seen: TaskEvidence) -> list[bool]:
    hands = (0, 0), (0, 1), (1, 0), (1, 1)
    values = seen.gaze_object, (seen.reaching, seen.hand_is_quick)
    joint = [values == (name, each) for name in (*OBJECTS, None) for each in hands]
    return joint + [min(seen.stamp_s // 5, 9) == frame for frame in range(10)]


def watching(runs: Runs) -> Iterator[list[str]]:
    """Have a second robot watch each run, and time its look at each step's first object."""
    for kind, arbiter in (
        ("track", "lookahead"),
        ("revisit", "lookahead"),
        ("revisit", "most-to-gain"),
    ):
        plain, anticipating = (
            np.array([_watch(run, seed, kind, arbiter, gain) for seed, run in enumerate(runs)])
            for gain in (0, 9)
        )
        for column, title in enumerate(("Wait (s)", "Already in view (%)")):
            pair = plain[:, column], anticipating[:, column]
            figures = (f"{mean_of(each):.2f}" for each in (*pair, pair[1] - pair[0]))
            yield [f"{kind}, {arbiter}", title, *figures]


def _watch(
    run: Sequence[Moment], seed: int, kind: str, arbiter: str, gain: float
) -> tuple[float, float]:
    pans_deg = np.random.default_rng(seed).permutation([60, 20, -20, -60]).tolist()
    aims_rad = np.radians([(pan_deg, -30) for pan_deg in pans_deg])
    changes = [f"task_model.anticipation={gain}", "task_model.learned=sandwich"]
    if kind == "revisit":
        places = [
            {"type": kind, "name": name, "pan_deg": pan_deg, "tilt_deg": -30, "every_s": 10}
            for name, pan_deg in zip(TASK.objects, pans_deg, strict=True)
        ]
        changes.append(f"behaviours={json.dumps(places)}")
    scenario = load_scenario(WATCHER, changes).with_arbiter(arbiter)
    controller, head = GazeController(scenario, seed), SimulatedHead(scenario.head)
    lens, pan_rad, tilt_rad, in_view = scenario.camera.lens, 0.0, -0.5, []
    for evidence in (moment.evidence for moment in run):
        pixels_px = View(lens, pan_rad, tilt_rad).pixels_of_aims(aims_rad)
        in_view.append((abs(pixels_px - lens.centre_px) <= lens.centre_px).all(axis=1))
        shown = compress(zip(TASK.objects, pixels_px.tolist(), strict=True), in_view[-1])
        seen = Observation(
            stamp_s=evidence.stamp_s,
            pan_rad=pan_rad,
            tilt_rad=tilt_rad,
            detections=[Detection(label=name, u_px=u, v_px=v) for name, (u, v) in shown],
            task_evidence=evidence,
        )
        gaze = controller.step(seen)
        command = head.follow(gaze, seen, seen.stamp_s, seen.stamp_s + SHIPPED.tick_s)
        pan_rad, tilt_rad = command.pan_rad, command.tilt_rad
    looks, waits = np.vstack([in_view, np.ones(len(aims_rad), bool)]), []
    for row, (before, moment) in enumerate(pairwise(run), 1):
        if moment.step not in (before.step, PAUSE):
            first = TASK.objects.index(TASK.steps[moment.step].objects[0])
            waits.append(looks[row:, first].argmax())
    return SHIPPED.tick_s * np.mean(waits), 100 * np.mean(np.equal(waits, 0))


def crossing(seeds: range) -> Iterator[list[str]]:
    """Count the walks that cross, and those that are ever in the road against the signal."""
    for arbiter in ("most-to-gain", "round-robin"):
        scenario = load_scenario("walk-crossing").with_arbiter(arbiter)
        walks = [summarise(scenario, seed, 0) for seed in seeds]
        counts = (sum(bool(w[key]) for w in walks) for key in ("crossed", "steps_in_road_on_red"))
        yield [arbiter, *(f"{count} of {len(walks)}" for count in counts)]


def main() -> None:
    """Print the four tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    seeds = range(parser.parse_args().seeds)
    episodes, runs = zip(*(labelled_run(SANDWICH, seed) for seed in seeds), strict=True)
    rival = [labelled_run(SANDWICH.with_arbiter("round-robin"), seed)[0] for seed in seeds]
    headings = [
        "Arbiter",
        "Sandwiches",
        "Drinks",
        "Time (s)",
        "Paired",
        "Misses",
        "Steps right (%)",
    ]
    print_table("Making it", headings, making({"most-to-gain": episodes, "round-robin": rival}))
    orders = Counter(tuple(step for step, _ in groupby(m.step for m in run)) for run in runs)
    print(f"\n{len(orders)} different orders.")
    print_table("Steps right (%)", ["", "Clean", "30% corrupted"], recognising(runs))
    headings = ["Watcher", "", "No anticipation", "Anticipation", "Paired"]
    print_table("A step's first object, as the step starts", headings, watching(runs))
    print_table("The crossing", ["Arbiter", "Crossed", "In the road on red"], crossing(seeds[::2]))


if __name__ == "__main__":
    main()

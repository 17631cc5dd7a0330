"""The task engine on three public sets, each beside plain rivals. Every figure is held out."""

import argparse
import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.tables import print_table
from taskgaze.arrays import Array, Indices
from taskgaze.experiments.intervals import mean_of
from taskgaze.tables import read_table
from taskgaze.tasks.durations import Run, fit_durations
from taskgaze.tasks.follower import Follower
from taskgaze.tasks.graph import Task, load_task
from taskgaze.tasks.order import fit_order
from taskgaze.tasks.scores.fitting import fit_tracker
from taskgaze.tasks.scores.recordings import Recording, read_recordings
from taskgaze.tasks.states import list_stages

CMU_STEPS = {
    "put bread plate": "put bread down",
    "put bread counter": "put bread down",
    "put bread board": "put bread down",
    "open peanut_butter_glass": "open peanut butter",
    "open jam_glass": "open jelly",
    "take knife": "take knife",
    "fill peanut_butter": "spread peanut butter",
    "fill jam": "spread jelly",
    "close peanut_butter_glass": "close peanut butter",
    "close jam_glass": "close jelly",
    "put knife": "put knife down",
    "put bread bread": "flip bread",
}
CMU_HZ, CMU_TICK_S, COOKING_TICK_S = 30, 0.25, 2.0
MISLABELLED = 0.2


def salads(folder: Path) -> Iterator[list[str]]:
    """Fit on four folds and track the fifth; then again with less to learn from."""
    folds = [read_recordings(sorted(each.glob("*.csv"))) for each in sorted(folder.glob("fold*"))]
    for title, keep, stride in (("40", 1, 1), ("20", 2, 1), ("20, at a third of the rate", 2, 3)):
        right = []
        for names, held_out in folds:
            others = [each for _, fold in folds if fold is not held_out for each in fold]
            tracker = fit_tracker(names, [_thinned(each, stride) for each in others[::keep]])
            for each in (_thinned(each, stride) for each in held_out):
                rows = each.times_s, each.scores
                answers = each.scores, tracker.follow()(*rows), tracker.smooth(*rows)
                right.append([100 * (a.argmax(axis=1) == each.steps).mean() for a in answers])
        yield [title, *(f"{mean_of(column):.1f}" for column in np.transpose(right))]


def _thinned(recording: Recording, stride: int) -> Recording:
    return Recording(*(rows[::stride] for rows in vars(recording).values()))


def cmu_sandwich(folder: Path) -> Iterator[list[str]]:
    """Follow each person's labels, having learned from the other people."""
    task, table = load_task("sandwich"), read_table(folder / "segments.csv", ["narration"])
    pause, segments = len(task.names), defaultdict(list)
    times_s = (table.numbers(column) / CMU_HZ for column in ("start_frame", "stop_frame"))
    columns = table.text("participant_id"), table.text("narration"), *times_s
    for person, words, start_s, stop_s in zip(*columns, strict=True):
        for beginning, step in CMU_STEPS.items():
            if words.startswith(beginning):
                segments[person].append((start_s, stop_s, task.names.index(step)))
    people = [_rows(each, pause, CMU_TICK_S) for each in segments.values()]
    followed, right = [], []
    for steps in people:
        others = [each for each in people if each is not steps]
        follower = _learn(task, others, CMU_TICK_S)
        pairs = Counter(pair for each in others for pair in pairwise(_order(each, pause)))
        answers, guesses = [], []
        for row, likelihood in enumerate(_likelihoods(steps, pause, 0.01)):
            if row and pause != steps[row] != steps[row - 1]:
                last = _order(steps[:row], pause)[-1]
                bigram = max(range(pause), key=lambda step: pairs[last, step])
                guesses.append(np.equal((follower.p_next().argmax(), bigram), steps[row]))
            answers.append(follower.update(CMU_TICK_S * bool(row), likelihood))
        followed.append((np.argmax(answers, axis=1) == steps).mean() * np.isfinite(answers).all())
        right.append(100 * np.mean(guesses, axis=0))
    ours, bigram = np.transpose(right)
    yield ["Sequences", str(len(people))]
    yield ["Rows followed, in the worst sequence (%)", f"{100 * min(followed):.1f}"]
    yield ["Next step, task model (%)", f"{mean_of(ours):.1f}"]
    yield ["Next step, bigram (%)", f"{mean_of(bigram):.1f}"]
    yield ["Paired difference", f"{mean_of(ours - bigram):+.1f}"]


def captaincook(folder: Path) -> Iterator[list[str]]:
    """Judge the alerts of each recording, having learned from the recipe's other recordings."""
    recipes, rng = _recipes(folder), np.random.default_rng(0)
    clean, noisy = [], []
    for task, recordings in recipes:
        pause = len(task.names)
        every = [_rows(segments, pause, COOKING_TICK_S) for segments, _ in recordings]
        for steps, (_, faulty) in zip(every, recordings, strict=True):
            follower = _learn(task, [each for each in every if each is not steps], COOKING_TICK_S)
            wrong = rng.random(len(steps)) < MISLABELLED
            garbled = np.where(wrong, rng.integers(pause + 1, size=len(steps)), steps)
            alerts = [_alerts(follower, steps, pause, 0.01), _unmet(task, steps)]
            alerts += [_alerts(follower, garbled, pause, MISLABELLED), _unmet(task, garbled)]
            alerts.append(_unmet(task, _held(garbled, pause)))
            for step in set(steps.tolist()) - {pause}:
                raised = [each[steps == step].any() for each in alerts]
                clean.append([step in faulty, *raised[:2]])
                noisy.append([raised[1], *raised[2:]])
    print(
        f"\n{len(recipes)} graphs, the largest of {max(t.state_count for t, _ in recipes)} states;"
    )
    print(f"{sum(len(each) for _, each in recipes)} recordings, {len(clean)} steps.")
    rivals = "task model", "prerequisites", "prerequisites, once a label has held for three rows"
    for title, rows in (("True labels; any error", clean), ("Noisy labels; out of order", noisy)):
        truth, *columns = np.transpose(rows)
        for name, raised in zip(rivals, columns, strict=False):
            hits = (truth & raised).sum()
            yield [
                title,
                name,
                f"{100 * hits / raised.sum():.0f}",
                f"{100 * hits / truth.sum():.0f}",
            ]


def _recipes(folder: Path) -> list[tuple[Task, list[tuple[list, set[int]]]]]:
    """Return each graph with its recordings: their segments, and the steps marked as faulty."""
    table = read_table(folder / "step_annotations.csv", ["recording_id"])
    starts_s, ends_s = table.numbers("start_time"), table.numbers("end_time")
    columns = starts_s, ends_s, table.text("description"), table.text("has_errors")
    recordings = defaultdict(list)
    for recording, *row in zip(table.text("recording_id"), *columns, strict=True):
        recordings[recording].append(row)
    recipes = []
    for file in sorted(folder.glob("task_graphs/*.json")):
        graph = json.loads(file.read_text(encoding="utf-8"))
        words = {n: s.strip() for n, s in graph["steps"].items() if s not in ("START", "END")}
        needs = {
            n: [a for a, b in graph["edges"] if str(b) == n and str(a) in words] for n in words
        }
        task = Task(steps={name: {"needs": needs[name], "duration_s": 40} for name in words})
        # Of two steps with the same words, the earlier in time is the earlier in the graph.
        in_order = sorted(range(len(words)), key=lambda step: task.before[step].bit_count())
        own = []
        for rows in recordings.values():
            if {row[2] for row in rows} <= set(words.values()):
                segments, faulty = [], set()
                for start_s, end_s, text, has_errors in sorted(row for row in rows if row[0] >= 0):
                    alike = [step for step in in_order if words[task.names[step]] == text]
                    step = next((s for s in alike if s not in {e[2] for e in segments}), alike[-1])
                    segments.append((start_s, end_s, step))
                    faulty |= {step} if has_errors == "True" else set()
                own.append((segments, faulty))
        recipes.append((task, own))
    return recipes


def _rows(segments: Sequence[tuple[float, float, int]], pause: int, tick_s: float) -> Indices:
    """Label each tick. Of two steps at once, the later to begin counts."""
    steps = np.full(int(max(stop_s for _, stop_s, _ in segments) / tick_s) + 1, pause)
    for start_s, stop_s, step in sorted(segments):
        steps[int(start_s / tick_s) : int(stop_s / tick_s)] = step
    return steps


def _order(steps: Indices, pause: int) -> list[int]:
    begun = steps[np.diff(steps, prepend=-1) != 0]
    return [pause, *begun[begun != pause].tolist()]


def _learn(task: Task, recordings: Sequence[Indices], tick_s: float) -> Follower:
    runs = [Run.of_rows(tick_s * np.arange(len(steps)), steps, tick_s) for steps in recordings]
    assumed_s = np.array([*(step.duration_s for step in task.steps.values()), 5.0])
    order = fit_order(list_stages(task.before), runs)
    return Follower(task, order, fit_durations(runs, assumed_s, tick_s), tick_s)


def _likelihoods(labels: Indices, pause: int, p_wrong: float) -> Array:
    return (1 - p_wrong) * np.eye(pause + 1)[labels] + p_wrong / (pause + 1)


def _alerts(follower: Follower, labels: Indices, pause: int, p_wrong: float) -> Array:
    follower.reset()
    raised = []
    for row, likelihood in enumerate(_likelihoods(labels, pause, p_wrong)):
        follower.update(COOKING_TICK_S * bool(row), likelihood)
        raised.append(bool(follower.alert()))
    return np.array(raised)


def _unmet(task: Task, labels: Indices) -> Array:
    """Flag the rows at which a step begins, one of whose own needs has not been seen."""
    needs = [{*map(task.names.index, step.needs)} for step in task.steps.values()] + [set()]
    seen, flags = set(), []
    for label in labels.tolist():
        flags.append(label not in seen and not needs[label] <= seen)
        seen.add(label)
    return np.array(flags)


def _held(labels: Indices, pause: int) -> Indices:
    steady = (labels == np.roll(labels, 1)) & (labels == np.roll(labels, 2))
    return np.where(steady, labels, pause)


def main() -> None:
    """Print the three tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of public data")
    data = parser.parse_args().data
    headings = ["Recordings fitted on", "Classifier", "Online", "Smoothed"]
    print_table("50 Salads: rows right (%)", headings, salads(data / "salads"))
    print_table("CMU sandwich", ["", ""], cmu_sandwich(data / "cmu_sandwich"))
    rows = list(captaincook(data / "captaincook4d"))
    print_table("CaptainCook4D", ["Given; to find", "Alerts from", "Precision", "Recall"], rows)


if __name__ == "__main__":
    main()

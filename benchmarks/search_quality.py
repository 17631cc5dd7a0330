"""The searchers against people, and the robot against a raster scan. Needs the public data."""

from argparse import ArgumentParser
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from benchmarks.letterbox import restore
from benchmarks.tables import print_table
from taskgaze.arrays import Array, Image
from taskgaze.experiments.episode import LocalAgent, build_world, play
from taskgaze.experiments.fixations.sources import read_stimuli
from taskgaze.experiments.fixations.stimuli import Stimulus
from taskgaze.experiments.intervals import mean_of, ratio_of
from taskgaze.experiments.scanpaths.detected_scenes import read_detected_scenes, read_detections
from taskgaze.experiments.scanpaths.metrics import SACCADES, saccades_to
from taskgaze.experiments.scanpaths.scoring import (
    METRICS,
    PEOPLE,
    Pathfinder,
    PathScores,
    pathfinder,
    score_paths,
    start_px,
)
from taskgaze.priority import read_image
from taskgaze.priority.grids import grid_of, resize
from taskgaze.scenario import load_scenario
from taskgaze.search import Scene, Verdict, load_searcher
from taskgaze.search.deep import resnet
from taskgaze.search.deep.exemplars import learn_category
from taskgaze.search.deep.irl.model import parts_of
from taskgaze.search.deep.irl.policy import load_policy
from taskgaze.search.loop import run

BY_EXEMPLARS = ("tam", "masc", "ivsn", "ccf", "iconic", "selective-tuning")
EPISODES, SEED = 200, 7


def report(title: str, scores: PathScores) -> None:
    """Print one table, and each model's share of people's figures."""

    def row(name: str) -> list[str]:
        cells = {m: "–" if (v := scores.mean(name, m)) is None else f"{v:.2f}" for m in METRICS}
        cells["tfp_auc"] = f"{mean_of(scores.values(name, 'tfp_auc')):.2f}"
        cells["sequence_score"] = f"{scores.mean(name, 'sequence_score'):.3f}"
        return [name, *cells.values()]

    def share(name: str, metric: str) -> str:
        pairs = [
            (100 * own.figures[metric], people.figures[metric])
            for own, people in zip(scores.results[name], scores.results[PEOPLE], strict=True)
            if metric in people.figures  # a lone observer has nobody to agree with
        ]
        return f"{ratio_of(*np.transpose(pairs)):.0f}"

    def shares(name: str) -> list[str]:
        return [name, *(share(name, metric) for metric in compared)]

    title, compared = f"{title} ({len(scores.stimuli)} images)", ("tfp_auc", "sequence_score")
    print_table(title, ["Searcher", *METRICS.values()], map(row, scores.results))
    headings = ["Searcher", *(f"{METRICS[m]}, % of people's" for m in compared)]
    print_table(title, headings, map(shares, list(scores.results)[1:]))


def bottles_in(folder: Path) -> list[Stimulus]:
    """Return the searches for a bottle."""
    return read_stimuli(folder, target="bottle")


def cut_out(stimulus: Stimulus) -> Image:
    """Return the target's box."""
    left, top, width, height = (round(each) for each in stimulus.target_box_px)
    return np.ascontiguousarray(read_image(stimulus.image)[top:, left:][:height, :width])


def learn_bottle(stimuli: Sequence[Stimulus], file: Path) -> None:
    """Learn the category from these images' bottles. The one that ships is of the `fit` split."""
    network, scenes = resnet.load_classifier(resnet.DEFAULT_CLASSIFIER), stimuli[::2]
    exemplars, rgbs = list(map(cut_out, stimuli)), [read_image(each.image) for each in scenes]
    learn_category("bottle", exemplars, rgbs, network, np.random.default_rng(0)).save(file)


def bottles(data: Path, work: Path) -> None:
    """Score every model. Those that learn from exemplars learn from the other half."""
    stimuli = bottles_in(padded(data, work))
    for half in (0, 1):
        learn_bottle(stimuli[1 - half :: 2], work / f"bottle-{half}.npz")
    halves = {each.image: number % 2 for number, each in enumerate(stimuli)}

    def crossed(name: str) -> Pathfinder:
        both = [pathfinder(name, {"category": work / f"bottle-{half}.npz"}) for half in (0, 1)]
        return lambda stimulus, rgb: both[halves[stimulus.image]](stimulus, rgb)

    models = {
        **{name: pathfinder(name, {}) for name in ("likeliest", "irl", "deep-bcn")},
        **{name: crossed(name) for name in BY_EXEMPLARS},
        "itti-koch": pathfinder("itti-koch", {}),
    }
    report("Bottles, as people saw them", score_paths(stimuli, models))


def stretched(data: Path, _work: Path) -> None:
    """Score the default on the copies as they are, whose boxes are beside their objects."""
    models = {
        "likeliest": pathfinder("likeliest", {}),
        "likeliest, undershoot=0": pathfinder("likeliest", {"undershoot": 0}),
    }
    report("Bottles, stretched", score_paths(bottles_in(data / "coco_search18"), models))


def interiors(data: Path, _work: Path) -> None:
    """Score every model that takes a template."""
    names = ("likeliest", "deep-bcn", *BY_EXEMPLARS, "itti-koch")
    models = {name: pathfinder(name, {}) for name in names}
    report("Interiors", score_paths(read_stimuli(data / "interiors"), models))


def categories(data: Path, _work: Path) -> None:
    """Score `irl` on the validation images, with the detections that come with the set."""
    policy, scores = load_policy(), PathScores()
    blank = cache(lambda shape: np.zeros((*shape, 3), np.uint8))
    for number, each in enumerate(read_detected_scenes(data / "coco_search18", "validation")):
        stimulus, shrink = each.stimulus, 10  # the image is not seen, so it may as well be small
        rgb = blank((stimulus.shape[0] // shrink, stimulus.shape[1] // shrink))
        scene = Scene(rgb, stimulus.degree_px / shrink, (start_px(stimulus) + 0.5) / shrink - 0.5)

        def path(seed: int | None, each=each, scene=scene, shrink=shrink) -> Array:  # noqa: ANN001
            parts = parts_of(policy, each.things, each.stimulus.text, scene, seed)
            looks = run(parts, scene, SACCADES + 1)
            small = np.array([(look.x_px, look.y_px, look.duration_s) for look in looks])
            return np.column_stack([(small[:, :2] + 0.5) * shrink - 0.5, small[:, 2]])

        drawn = [path(10 * number + draw) for draw in range(10)]
        scores.add(stimulus, {"irl": [path(None)], "irl, sampled": drawn})
    report("18 categories", scores)


def another_view(picture: Image, rng: np.random.Generator) -> Image:
    """Mirror, turn, resize and relight a picture."""
    rows, columns = picture.shape[:2]
    turn = cv2.getRotationMatrix2D((columns / 2, rows / 2), rng.uniform(-20, 20), 1.0)
    turned = cv2.warpAffine(picture[:, ::-1], turn, (columns, rows), borderMode=cv2.BORDER_REFLECT)
    relit = (255 * (turned / 255) ** rng.uniform(0.7, 1.4)).astype(np.uint8)
    return resize(relit, grid_of(picture.shape, rows * columns * rng.uniform(0.5, 1.5)))


def answers(data: Path, work: Path) -> None:
    """Count the default's answers, with the target present and absent."""
    stimuli, rng = bottles_in(padded(data, work))[::2], np.random.default_rng(SEED)
    detected = read_detections(data / "coco_search18")
    names = sorted(file.stem for file in data.glob("coco_search18/yolov3_detections/*.csv"))

    def cases() -> Iterator[tuple[str, Stimulus, dict[str, object]]]:
        for each, other in zip(stimuli, np.roll(stimuli, 1), strict=True):
            lacking = replace(each, target_box_px=None)
            absent = [n for n in names if n not in (*detected[each.image.name].labels, "bottle")]
            yield "words, present", each, {"target": "bottle"}
            yield "words, absent", lacking, {"target": str(rng.choice(absent))}
            yield "altered template, present", each, {"template": another_view(cut_out(each), rng)}
            yield "another image's bottle", lacking, {"template": cut_out(other)}

    tallies: dict[str, list[tuple[bool, ...]]] = {}
    for kind, stimulus, sought in cases():
        looks = list(load_searcher(**sought)(read_image(stimulus.image), 20))
        answer = next((look.verdict for look in looks if look.verdict), None)
        path_px, box_px = np.array([(e.x_px, e.y_px) for e in looks]), stimulus.target_box_px
        at_once = bool(box_px) and saccades_to(box_px, path_px) == 1
        tallies.setdefault(kind, []).append(
            (answer is Verdict.FOUND, answer is Verdict.NOT_HERE, at_once)
        )
    rows = ([kind, *(f"{s:.0%}" for s in np.mean(own, axis=0))] for kind, own in tallies.items())
    print_table("Answers", ["Target", "Found", "Not here", "First saccade on it"], rows)


def episodes(*assignments: str, count: int = EPISODES) -> Mapping[str, Array]:
    """Play the search world, and return each total by episode."""
    scenario = load_scenario("search", assignments)
    played = [
        play(build_world(scenario, SEED, n), LocalAgent(scenario, SEED, n)).totals
        for n in range(count)
    ]
    return {key: np.array([each[key] for each in played]) for key in played[0]}


def robot(_data: Path, _work: Path) -> None:
    """Time the default arbiter and the raster scans in the same rooms."""
    runs = {
        "lookahead": episodes(),
        "most-to-gain": episodes("arbiter.type=most-to-gain"),
        "raster, from the top": episodes("arbiter.type=raster"),
        "raster, from the horizon": episodes("arbiter.type=raster", "arbiter.first_row=level"),
        "oracle": episodes("arbiter.type=oracle"),
    }
    ours_s = runs["lookahead"]["answered_s"]
    rows = (
        [
            name,
            f"{mean_of(own['answered_s']):.2f}",
            f"{own['correct'].mean():.1%}",
            f"{ratio_of(ours_s, own['answered_s']):.2f}",
        ]
        for name, own in runs.items()
    )
    print_table("The robot", ["Arbiter", "Seconds", "Right", "lookahead's time over this"], rows)
    absent = episodes("world.present_share=0", count=EPISODES // 2)
    print(f"\nAbsent: says so in {absent['said_not_found'].mean():.1%} of {EPISODES // 2} rooms,")
    print(f"after {mean_of(absent['answered_s']):.1f} s.")
    later = episodes("world.asks_after_s=15", count=EPISODES // 2)
    seen = later["seen_before"] > 0
    once = (later["moves"] <= 1) & (later["correct"] > 0)
    print(f"Seen before: right in one move or none in {once[seen].sum()} of {seen.sum()} rooms.")


def padded(data: Path, work: Path) -> Path:
    """Return the folder of the images as people saw them, made once."""
    if not (folder := work / "coco_search18").exists():
        restore(data / "coco_search18", work / "unfinished").rename(folder)
    return folder


def main() -> None:
    """Print the tables."""
    tables = {f.__name__: f for f in (bottles, stretched, interiors, categories, answers, robot)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("out", "search-benchmark"))
    parser.add_argument("--tables", nargs="+", choices=tables, default=tables)
    arguments = parser.parse_args()
    for name in arguments.tables:
        tables[name](arguments.data, arguments.work)


if __name__ == "__main__":
    main()

"""Every map against people, on images that it was not fitted on. Needs the public data."""

from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.letterbox import restore
from benchmarks.tables import print_table
from taskgaze.arrays import Image
from taskgaze.experiments.fixations.fitting.ehinger import target_height
from taskgaze.experiments.fixations.fitting.learned import design_for, examples_of
from taskgaze.experiments.fixations.scoring import METRICS, PEOPLE, Predictor, predictor, score
from taskgaze.experiments.fixations.sources import read_stimuli
from taskgaze.experiments.fixations.stimuli import FOLDS, Stimulus, split
from taskgaze.experiments.intervals import mean_of, ratio_of
from taskgaze.priority import Map, load_model, read_image
from taskgaze.priority.learned.fitting import fit
from taskgaze.priority.learned.model import density_of
from taskgaze.priority.learned.observer import Observer, logits_of
from taskgaze.priority.learned.pretrained import DEFAULT_DETECTOR
from taskgaze.priority.loading import configure
from taskgaze.priority.overlay import write_png

CLASSIC = ("itti-koch", "gbvs", "aim", "bms", "sun", "statistical", "surprise", "judd")
CROPS_PX = ((600, 450), (400, 560), (480, 480), (720, 360))  # width and height


def model(name: str, **settings: object) -> Predictor:
    """Return a built-in map as it ships."""
    return predictor(configure(name, settings), name)


def without_target(name: str) -> Predictor:
    """Return a map that is not told what people were looking for."""
    loaded = load_model(name)
    return lambda _, rgb: loaded.evidence(rgb)


def with_oracle(exponents: object) -> Predictor:
    """Return Ehinger's model, told the true height of the target."""
    return lambda stimulus, rgb: model(
        "ehinger", exponents=exponents, context_height=target_height(stimulus)
    )(stimulus, rgb)


def cross_validated(stimuli: Sequence[Stimulus]) -> Predictor:
    """Return `learned`, refitted five times so that each image's name is held out once."""
    design = design_for(stimuli, backbone=None, centre_bias=0.0)
    examples = examples_of(stimuli, design, DEFAULT_DETECTOR, seed=0)
    views = dict(zip(map(id, stimuli), examples, strict=True))
    observer, readouts = Observer(design, DEFAULT_DETECTOR), {}
    for fold in range(FOLDS):
        to_fit, held_out = split(stimuli, fold)
        fitted = fit(design, [view for each in to_fit for view in views[id(each)]], seed=0)
        readouts |= {each.image.name: fitted for each in held_out}

    def predict(stimulus: Stimulus, rgb: Image) -> Map:
        seen = observer.inputs(rgb, stimulus.target())
        return density_of(logits_of(readouts[stimulus.image.name], seen), centre_bias=0.0)

    return predict


def reframed(stimuli: Sequence[Stimulus], folder: Path) -> list[Stimulus]:
    """Crop each image round its fixations, as a photographer might, to one of four shapes."""
    cropped = []
    for stimulus, size in zip(stimuli, cycle(CROPS_PX)):
        middle_px = np.median(stimulus.places, axis=0) * stimulus.shape[::-1]
        spare_px = np.subtract(stimulus.shape[::-1], size)
        left, top = np.clip(middle_px - np.divide(size, 2), 0, spare_px).astype(int)
        file = folder / f"{stimulus.image.stem}.png"
        write_png(file, read_image(stimulus.image)[top : top + size[1], left : left + size[0]])
        trials = [replace(t, points_px=t.points_px - (left, top)) for t in stimulus.trials]
        cropped.append(replace(stimulus, image=file, shape=size[::-1], trials=trials))
    return cropped


def report(title: str, stimuli: Sequence[Stimulus], predictors: Mapping[str, Predictor]) -> None:
    """Print one table."""
    scores, others = score(stimuli, predictors), [m for m in METRICS if m != "auc_judd"]
    people = scores.values(PEOPLE, "auc_judd")
    rows = []
    for name in scores.figures:
        auc = scores.values(name, "auc_judd")
        share = "" if name == PEOPLE else f"{ratio_of([100 * a for a in auc], people):.1f}"
        rest = (f"{scores.mean(name, m):.{3 if 'auc' in m else 2}f}" for m in others)
        rows.append([name, f"{mean_of(auc):.3f}", share, *rest])
    headings = ["Map", "AUC-Judd", "% of people's", *(METRICS[m] for m in others)]
    print_table(f"{title} ({len(stimuli)} images)", headings, rows)


def free_viewing(osie: Path) -> None:
    """Score every map that needs no target."""
    held_out = split(read_stimuli(osie))[1]
    learned = {
        "learned": model("learned"),
        "learned, centre_bias=0": model("learned", centre_bias=0),
    }
    classic = {name: model(name) for name in CLASSIC}
    with_objects = {"judd, objects=true": model("judd", objects=True)}
    report("OSIE, held out", held_out, learned | classic | with_objects)
    with TemporaryDirectory() as folder:
        report("OSIE, held out and reframed", reframed(held_out, Path(folder)), learned)


def by_template(interiors: Path) -> None:
    """Score the maps that take a template."""
    rooms = read_stimuli(interiors)
    rivals = {
        "learned, no target": without_target("learned"),
        **{name: model(name) for name in ("ehinger", "guided-search", "itti-koch")},
    }
    report("Interiors, five folds", rooms, {"learned": cross_validated(rooms), **rivals})
    report("Interiors, held out", split(rooms)[1], {"learned": model("learned")})


def by_words(as_shown: Path, as_supplied: Path) -> None:
    """Score the maps that take words, all of them fitted on the images as people saw them."""
    searches = read_stimuli(as_shown)
    learned = {"learned": cross_validated(searches)}
    both = learned | {"learned, no target": without_target("learned")}
    bottles = [each for each in searches if each.text == "bottle"]
    report("Bottles, five folds", bottles, both)
    report("Bottles, five folds, as supplied", read_stimuli(as_supplied, target="bottle"), learned)
    report("Other targets, five folds", [s for s in searches if s.text != "bottle"], both)
    sources = {
        "learned": model("learned"),
        "ehinger": model("ehinger"),
        "ehinger, the paper's exponents": model("ehinger", exponents="paper"),
        "ehinger, with the context oracle": with_oracle("fitted"),
        "ehinger, with the oracle and the paper's exponents": with_oracle("paper"),
        "saliency alone": model("ehinger", exponents=(1, 0, 0)),
        "target features alone": model("ehinger", exponents=(0, 1, 0)),
        "context alone": model("ehinger", exponents=(0, 0, 1)),
        "the context oracle alone": with_oracle((0, 0, 1)),
    }
    report("Bottles, held out", split(bottles)[1], sources)


def main() -> None:
    """Print the tables."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    free_viewing(data / "osie")
    by_template(data / "interiors")
    with TemporaryDirectory() as folder:
        by_words(restore(data / "coco_search18", Path(folder)), data / "coco_search18")


if __name__ == "__main__":
    main()

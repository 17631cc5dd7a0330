"""Every map against people, on images that it was not fitted on. Needs the public data."""

from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.tables import print_table
from taskgaze.experiments.fixations.fitting.ehinger import target_height
from taskgaze.experiments.fixations.fitting.learned import design_for, examples_of
from taskgaze.experiments.fixations.scoring import METRICS, PEOPLE, Predictor, predictor, score
from taskgaze.experiments.fixations.sources import read_stimuli
from taskgaze.experiments.fixations.stimuli import FOLDS, Stimulus, split
from taskgaze.experiments.intervals import mean_of, ratio_of
from taskgaze.priority import Map, load_model
from taskgaze.priority.learned.fitting import fit
from taskgaze.priority.learned.model import density_of
from taskgaze.priority.learned.observer import logits_of
from taskgaze.priority.learned.pretrained import DEFAULT_DETECTOR
from taskgaze.priority.loading import configure

CLASSIC = ("itti-koch", "gbvs", "aim", "bms", "sun", "statistical", "surprise", "judd")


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
    """Return `learned`, refitted five times so that each image is held out once."""
    design = design_for(stimuli, backbone=None, centre_bias=0.0)
    views = dict(
        zip(map(id, stimuli), examples_of(stimuli, design, DEFAULT_DETECTOR, 0), strict=True)
    )
    maps: dict[int, Map] = {}
    for fold in range(FOLDS):
        to_fit, held_out = split(stimuli, fold)
        fitted = fit(design, [view for each in to_fit for view in views[id(each)]], seed=0)
        for each in held_out:
            maps[id(each)] = density_of(logits_of(fitted, views[id(each)][0].seen), 0.0)
    return lambda stimulus, _: maps[id(stimulus)]


def report(title: str, stimuli: Sequence[Stimulus], predictors: Mapping[str, Predictor]) -> None:
    """Print one table."""
    scores, others = score(stimuli, predictors), [m for m in METRICS if m != "auc_judd"]
    people = scores.values(PEOPLE, "auc_judd")
    rows = []
    for name in scores.figures:
        auc = scores.values(name, "auc_judd")
        share = "" if name == PEOPLE else f"{ratio_of([100 * a for a in auc], people):.1f}"
        rows.append(
            [name, f"{mean_of(auc):.3f}", share, *(f"{scores.mean(name, m):.3f}" for m in others)]
        )
    headings = ["Map", "AUC-Judd", "% of people's", *(METRICS[m] for m in others)]
    print_table(f"{title} ({len(stimuli)} images)", headings, rows)


def main() -> None:
    """Print the tables."""
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data

    free_viewing = {
        "learned": model("learned"),
        "learned, centre_bias=0": model("learned", centre_bias=0),
        **{name: model(name) for name in CLASSIC},
        "judd, objects=true": model("judd", objects=True),
    }
    report("Free viewing: OSIE, held out", split(read_stimuli(data / "osie"))[1], free_viewing)

    rooms = read_stimuli(data / "interiors")
    by_template = {
        "learned, no target": without_target("learned"),
        **{name: model(name) for name in ("ehinger", "guided-search", "itti-koch")},
    }
    report(
        "A template: Interiors, five folds",
        rooms,
        {"learned": cross_validated(rooms), **by_template},
    )
    report("A template: Interiors, held out", split(rooms)[1], {"learned": model("learned")})

    searches = read_stimuli(data / "coco_search18")
    by_words = {
        "learned": cross_validated(searches),
        "learned, no target": without_target("learned"),
    }
    bottles = [each for each in searches if each.text == "bottle"]
    report("Words: bottles, five folds", bottles, by_words)
    report(
        "Words: other targets, five folds", [s for s in searches if s.text != "bottle"], by_words
    )
    sources = {
        "learned": model("learned"),
        "ehinger": model("ehinger"),
        "ehinger, the paper's exponents": model("ehinger", exponents="paper"),
        "ehinger, with the context oracle": with_oracle("fitted"),
        "saliency alone": model("ehinger", exponents=(1, 0, 0)),
        "target features alone": model("ehinger", exponents=(0, 1, 0)),
        "context alone": model("ehinger", exponents=(0, 0, 1)),
        "the context oracle alone": with_oracle((0, 0, 1)),
    }
    report("Words: bottles, held out", split(bottles)[1], sources)


if __name__ == "__main__":
    main()

"""`taskgaze score`: priority maps and searchers against people's fixations."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from taskgaze.cli import data_options, map_options, options
from taskgaze.cli.console import print_json, print_table, progress
from taskgaze.cli.data_options import Part
from taskgaze.cli.scanpath import SEARCHER_HELP
from taskgaze.errors import InputError

if TYPE_CHECKING:
    from taskgaze.experiments.fixations.stimuli import Stimulus

_REPORT = "report.html"
# The means by model, a table's headings and rows, and the page.
_Scored = tuple[dict[str, dict[str, Any]], tuple[list[str], list[list[str]]], str]


def score(
    data: data_options.Data,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "--models",
            metavar="A,B",
            help=f"{map_options.MODEL_HELP} Or a search model: {SEARCHER_HELP}.",
        ),
    ] = None,
    scanpaths: Annotated[
        bool, typer.Option("--scanpaths", help="Score paths, not maps. A search model implies it.")
    ] = False,
    target: data_options.Category = None,
    part: Annotated[
        Part | None,
        typer.Option(
            "--split",
            help="By default all of a CSV's images, and of a public set's the fifth that is held "
            "out: nothing that ships was fitted on it.",
        ),
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="MODEL.KEY=VALUE", help="Change one of a model's settings."),
    ] = None,
    images: data_options.Images = None,
    columns: data_options.Columns = None,
    screen: data_options.Screen = None,
    fills_screen: data_options.FillsScreen = False,
    degree_px: data_options.DegreePx = None,
    skip_first: data_options.SkipFirst = False,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Score maps or scanpaths against people's. Their own agreement is the ceiling."""
    from taskgaze.files import OutFolder
    from taskgaze.search.loading import configure, default_for, is_searcher

    part = part or (Part.HELD_OUT if data.is_dir() else Part.ALL)
    layout = data_options.layout_of(images, columns, screen, fills_screen, degree_px, skip_first)
    stimuli = data_options.read_part(data, layout, target, part)
    listed = [name.strip() for name in ",".join(models or ()).split(",") if name.strip()]
    default = default_for(stimuli[0].target()) if scanpaths else "itti-koch"
    settings = _settings_by_model(listed or [default], assignments)
    searchers = [name for name, own in settings.items() if is_searcher(configure(name, own))]
    folder = OutFolder(out or Path("out", f"{data.resolve().stem}-score"), [_REPORT])

    fixations = sum(len(each.places) for each in stimuli)
    counted = f"{len(stimuli):,} images" if len(stimuli) > 1 else "1 image"
    details = f"{counted} ({part.value}), {fixations:,} fixations"
    scorer = _score_paths if scanpaths or searchers else _score_maps
    means, (headings, rows), page = scorer(stimuli, settings, data.resolve().name, details)
    with folder.write(_REPORT) as scratch:
        scratch.write_text(page, encoding="utf-8")
    report = folder.path / _REPORT
    if as_json:
        counts = {"split": part.value, "images": len(stimuli), "fixations": fixations}
        print_json({**counts, "models": means, "report": str(report)})
    else:
        by_metric = list(zip(headings, *rows, strict=True))  # ten columns overflow a terminal
        print_table(["", *by_metric[0][1:]], by_metric[1:])
        typer.echo(f"{details}. Report: {report.resolve()}")


def _score_maps(
    stimuli: Sequence["Stimulus"], settings: dict[str, Any], source: str, details: str
) -> _Scored:
    from taskgaze.experiments.fixations import scoring
    from taskgaze.experiments.reports.scores import Gallery, scores_page, scores_table
    from taskgaze.priority.loading import configure

    os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")  # or EMD would import torch
    predictors = {n: scoring.predictor(configure(n, own), n) for n, own in settings.items()}
    gallery = Gallery(len(stimuli))
    with progress("Scoring", len(stimuli)) as advance:

        def keep(*scored: Any) -> None:
            gallery.add(*scored)
            advance()

        scores = scoring.score(stimuli, predictors, on_stimulus=keep)
    means = {n: {m: scores.mean(n, m) for m in scoring.METRICS} for n in scores.figures}
    return means, scores_table(scores), scores_page(scores, gallery, f"Maps on {source}", details)


def _score_paths(
    stimuli: Sequence["Stimulus"], settings: dict[str, Any], source: str, details: str
) -> _Scored:
    from taskgaze.experiments.reports.scanpaths import paths_page, paths_table
    from taskgaze.experiments.scanpaths.scoring import METRICS, pathfinder, score_paths

    pathfinders = {name: pathfinder(name, own) for name, own in settings.items()}
    with progress("Scoring", len(stimuli)) as advance:
        scores = score_paths(stimuli, pathfinders, advance)
    means: dict[str, dict[str, Any]] = {}
    for name in scores.results:
        means[name] = {metric: scores.mean(name, metric) for metric in METRICS}
        means[name]["tfp_curve"] = None if (curve := scores.curve(name)) is None else curve.tolist()
    return means, paths_table(scores), paths_page(scores, f"Scanpaths on {source}", details)


def _settings_by_model(names: list[str], assignments: list[str] | None) -> dict[str, Any]:
    tree = map_options.settings_tree(assignments)
    if len(names) == 1 and names[0] not in tree:
        return {names[0]: tree}
    for key, own in tree.items():
        if key not in names or not isinstance(own, dict):
            raise InputError(f"--set {key}: write it as MODEL.KEY=VALUE, as in {names[0]}.KEY=1.")
    return {name: tree.get(name, {}) for name in names}

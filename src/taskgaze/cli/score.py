"""`taskgaze score`: priority maps against people's fixations."""

from pathlib import Path
from typing import Annotated, Any

import typer

from taskgaze.cli import data_options, map_options, options
from taskgaze.cli.console import print_json, print_table, progress
from taskgaze.cli.data_options import Part
from taskgaze.errors import InputError

_REPORT = "report.html"


def score(
    data: data_options.Data,
    models: Annotated[
        list[str] | None,
        typer.Option(
            "--model",
            "--models",
            metavar="A,B",
            help=f"{map_options.MODEL_HELP} [default: itti-koch]",
        ),
    ] = None,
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
    """Score maps against people's fixations, between the people's own agreement and two floors."""
    from taskgaze.experiments.fixations import scoring
    from taskgaze.experiments.reports.scores import Gallery, scores_page, scores_table
    from taskgaze.files import OutFolder
    from taskgaze.priority.loading import configure

    listed = [name.strip() for name in ",".join(models or ()).split(",") if name.strip()]
    settings = _settings_by_model(listed or ["itti-koch"], assignments)
    predictors = {n: scoring.predictor(configure(n, own), n) for n, own in settings.items()}
    part = part or (Part.HELD_OUT if data.is_dir() else Part.ALL)
    layout = data_options.layout_of(images, columns, screen, fills_screen, degree_px, skip_first)
    stimuli = data_options.read_part(data, layout, target, part)
    folder = OutFolder(out or Path("out", f"{data.resolve().stem}-score"), [_REPORT])

    gallery = Gallery(len(stimuli))
    with progress("Scoring", len(stimuli)) as advance:

        def keep(*scored: Any) -> None:
            gallery.add(*scored)
            advance()

        scores = scoring.score(stimuli, predictors, on_stimulus=keep)
    fixations = sum(len(each.places) for each in stimuli)
    details = f"{len(stimuli):,} images ({part.value}), {fixations:,} fixations"
    with folder.write(_REPORT) as scratch:
        page = scores_page(scores, gallery, f"Maps on {data.resolve().name}", details)
        scratch.write_text(page, encoding="utf-8")
    report = folder.path / _REPORT
    if as_json:
        means = {n: {m: scores.mean(n, m) for m in scoring.METRICS} for n in scores.figures}
        counts = {"split": part.value, "images": len(stimuli), "fixations": fixations}
        print_json({**counts, "models": means, "report": str(report)})
    else:
        headings, rows = scores_table(scores)
        by_metric = list(zip(headings, *rows, strict=True))  # ten columns overflow a terminal
        print_table(["", *by_metric[0][1:]], by_metric[1:])
        typer.echo(f"{details}. Report: {report.resolve()}")


def _settings_by_model(names: list[str], assignments: list[str] | None) -> dict[str, Any]:
    tree = map_options.settings_tree(assignments)
    if len(names) == 1 and names[0] not in tree:
        return {names[0]: tree}
    for key, own in tree.items():
        if key not in names or not isinstance(own, dict):
            raise InputError(f"--set {key}: write it as MODEL.KEY=VALUE, as in {names[0]}.KEY=1.")
    return {name: tree.get(name, {}) for name in names}

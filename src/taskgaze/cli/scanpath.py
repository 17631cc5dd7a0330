"""`taskgaze scanpath`: where a model looks in an image, in order, and for how long."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import map_options, options
from taskgaze.cli.console import print_json, print_table
from taskgaze.errors import InputError


def scanpath(
    image: Annotated[Path, typer.Argument(help="An image file.")],
    model: map_options.ModelName = None,
    target: map_options.TargetText = None,
    template: map_options.TemplateFile = None,
    fixations: Annotated[
        int, typer.Option(min=1, max=1000, help="How many, counting the start at the centre.")
    ] = 8,
    assignments: map_options.ModelSettings = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also draw it, as DIR/STEM-scanpath.png.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Print the places and durations that a winner-take-all picks from the image's map."""
    from taskgaze.files import OutFolder
    from taskgaze.priority import read_image, selection
    from taskgaze.priority.overlay import draw_scanpath, overlay, write_png

    rgb = read_image(image)
    priority = map_options.chosen_model(model, target, template, assignments)
    try:
        evidence = priority.evidence(rgb)
    except InputError as error:
        raise InputError(f"{image}: {error}") from error
    path = selection.scanpath(evidence, rgb.shape, fixations)
    if out:
        with OutFolder(out).write(f"{image.stem}-scanpath.png") as scratch:
            write_png(scratch, draw_scanpath(overlay(rgb, evidence), path))
    if as_json:
        print_json({"fixations": [asdict(each) for each in path]})
    else:
        rows = [
            [str(number), f"{each.x_px:.0f}", f"{each.y_px:.0f}", f"{each.duration_s:.3f}"]
            for number, each in enumerate(path)
        ]
        print_table(["fixation", "x_px", "y_px", "duration_s"], rows)

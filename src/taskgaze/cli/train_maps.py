"""`taskgaze train learned|ehinger|judd|aim|sun`: refit a priority map."""

from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import data_options, map_options, options
from taskgaze.cli.console import print_json, progress
from taskgaze.cli.data_options import Part

_MODELS = {
    "learned": "Fit the `learned` map's readout. It is for whichever task the observers had.",
    "ehinger": "Fit the scene context and the exponents of the `ehinger` map.",
    "judd": "Fit the `judd` map's support vector machine.",
    "aim": "Learn the `aim` map's independent components from the images.",
    "sun": "Learn the `sun` map's natural statistics from the images.",
}


def add_commands(app: typer.Typer) -> None:
    """Add one subcommand for each map."""
    for name, summary in _MODELS.items():
        app.command(name, help=summary)(train_map)


def train_map(
    context: typer.Context,
    data: data_options.Data,
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where the weights go.")] = Path(
        "out", "weights"
    ),
    target: data_options.Category = None,
    part: Annotated[
        Part, typer.Option("--split", help="`fit` leaves a fifth for `score --split held-out`.")
    ] = Part.FIT,
    seed: options.Seed = 0,
    images: data_options.Images = None,
    columns: data_options.Columns = None,
    screen: data_options.Screen = None,
    fills_screen: data_options.FillsScreen = False,
    degree_px: data_options.DegreePx = None,
    skip_first: data_options.SkipFirst = False,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change one of the model's settings."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Fit the map that the subcommand names."""
    from taskgaze.experiments.fixations.fitting.dispatch import trainer
    from taskgaze.files import OutFolder

    model = str(context.info_name)
    layout = data_options.layout_of(images, columns, screen, fills_screen, degree_px, skip_first)
    stimuli = data_options.read_part(data, layout, target, part)
    name, train = trainer(model, map_options.settings_tree(assignments), stimuli)
    folder = OutFolder(out, [name])
    with folder.write(name) as scratch:
        train(scratch, seed, progress)
    if as_json:
        print_json({"weights": str(out / name)})
    else:
        typer.echo(f"Wrote {out / name}. Name it as the model's `weights` to use it.")

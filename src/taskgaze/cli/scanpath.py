"""`taskgaze scanpath`: where a model looks in an image, in order, and for how long."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from taskgaze.cli import map_options, options
from taskgaze.cli.console import print_json, print_table
from taskgaze.errors import InputError

if TYPE_CHECKING:
    from taskgaze.search import Look

SEARCHER_HELP = (
    "likeliest, tam, masc, ivsn, deep-bcn, ccf, irl, iconic, selective-tuning or curve-tracing"
)
_MODEL_HELP = (
    f"A search model ({SEARCHER_HELP}) or a map ({map_options.MODEL_HELP.rstrip('.')}). "
    "By default likeliest for a target, and itti-koch for none."
)


def scanpath(
    image: Annotated[Path, typer.Argument(help="An image file.")],
    model: Annotated[str | None, typer.Option(metavar="M", help=_MODEL_HELP)] = None,
    target: map_options.TargetText = None,
    template: map_options.TemplateFile = None,
    fixations: Annotated[
        int, typer.Option(min=1, max=1000, help="How many, counting the start.")
    ] = 8,
    start_px: Annotated[
        tuple[float, float] | None,
        typer.Option("--start", metavar="X Y", help="Where to start; by default, the centre."),
    ] = None,
    degree_px: Annotated[
        float | None, typer.Option(help="Pixels a degree; by default 1/30 of the longer side.")
    ] = None,
    assignments: map_options.ModelSettings = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Also draw it, as DIR/STEM-scanpath.png.")
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Print where a model looks in an image. With a target, it may also say it has found it."""
    from taskgaze.files import OutFolder
    from taskgaze.priority import read_image
    from taskgaze.priority.loading import make_target
    from taskgaze.priority.overlay import write_png
    from taskgaze.search.drawing import draw_search
    from taskgaze.search.loading import Search, configure, default_for

    rgb, wanted = read_image(image), make_target(target, template)
    name = model or default_for(wanted)
    search = Search(configure(name, map_options.settings_tree(assignments)), name, wanted)
    try:
        looks = list(search(rgb, fixations, start_px, degree_px))
    except InputError as error:
        raise InputError(f"{image}: {error}") from error
    if out:
        with OutFolder(out).write(f"{image.stem}-scanpath.png") as scratch:
            write_png(scratch, draw_search(rgb, looks))
    number, answer = next(
        ((n, each.verdict) for n, each in enumerate(looks) if each.verdict), (None, None)
    )
    if as_json:
        described = [_described(each, rgb.shape) for each in looks]
        print_json(
            {"fixations": described, "answer": answer and answer.value, "answered_at": number}
        )
        return
    rows = [
        [str(n), f"{each.x_px:.0f}", f"{each.y_px:.0f}", f"{each.duration_s:.3f}"]
        for n, each in enumerate(looks)
    ]
    print_table(["fixation", "x_px", "y_px", "duration_s"], rows)
    if answer:
        typer.echo(f"{answer.value.capitalize()}, at fixation {number}.")


def _described(look: "Look", shape: tuple[int, ...]) -> dict[str, object]:
    region = {"region_px": box_px} if (box_px := look.region_box_px(shape)) else {}
    return {"x_px": look.x_px, "y_px": look.y_px, "duration_s": look.duration_s, **region}

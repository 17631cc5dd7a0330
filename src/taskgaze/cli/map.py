"""`taskgaze map`: the priority map of each image."""

from collections.abc import Sequence
from contextlib import nullcontext
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from taskgaze.cli import map_options, options
from taskgaze.cli.console import print_json, progress
from taskgaze.errors import InputError

if TYPE_CHECKING:
    from taskgaze.files import OutFolder
    from taskgaze.priority import PriorityMap


def map_images(
    images: Annotated[list[Path], typer.Argument(metavar="IMAGE...", help="Image files.")],
    model: map_options.ModelName = None,
    target: map_options.TargetText = None,
    template: map_options.TemplateFile = None,
    video: Annotated[
        bool, typer.Option("--video", help="The images are a still camera's frames, in order.")
    ] = False,
    assignments: map_options.ModelSettings = None,
    out: options.Out = None,
    as_json: options.AsJson = False,
) -> None:
    """Make each image's priority map. It is written as STEM.npy, and drawn as STEM.png."""
    from taskgaze.files import OutFolder

    stems, place = _distinct_stems(images), out or Path("out", "maps")
    names = [stem + suffix for stem in stems.values() for suffix in (".npy", ".png")]
    outputs = {(place / name).resolve() for name in names}
    for file in filter(None, [*images, template]):
        if file.resolve() in outputs:
            raise InputError(f"{file} would be replaced by a result; choose another --out.")
    priority = map_options.chosen_model(model, target, template, assignments)
    folder = OutFolder(place, names)

    written, failed = {}, {}
    with progress("Mapping", len(stems)) if len(stems) > 1 else nullcontext(bool) as advance:
        for image, stem in stems.items():
            try:
                _write_map(priority, image, video, folder, stem)
                written[str(image)] = str(place / f"{stem}.npy")
            except InputError as error:
                failed[str(image)] = str(error)
            advance()
    if as_json:
        print_json({"maps": written, "failed": failed})
    else:
        for image_name, map_name in written.items():
            typer.echo(f"{image_name} -> {map_name}")
    for problem in failed.values():
        typer.echo(f"taskgaze: {problem}", err=True)
    if failed:
        raise typer.Exit(1)


def _write_map(
    priority: "PriorityMap", image: Path, video: bool, folder: "OutFolder", stem: str
) -> None:
    import numpy as np

    from taskgaze.priority.grids import as_density
    from taskgaze.priority.images import read_image
    from taskgaze.priority.overlay import overlay, write_png

    rgb = read_image(image)
    try:
        evidence = priority.next_frame(rgb) if video else priority.evidence(rgb)
    except InputError as error:
        raise InputError(f"{image}: {error}") from error
    # Given a file, numpy would not say why a write failed.
    np.save(saved := BytesIO(), as_density(evidence, rgb.shape))
    with folder.write(f"{stem}.npy") as scratch:
        scratch.write_bytes(saved.getbuffer())
    with folder.write(f"{stem}.png") as scratch:
        write_png(scratch, overlay(rgb, evidence))


def _distinct_stems(images: Sequence[Path]) -> dict[Path, str]:
    """Give each image its own stem or, if an earlier one has it, that stem with -2, -3… added."""
    # Some file systems ignore case.
    reserved = {image.stem.casefold() for image in images}
    uses: dict[str, int] = {}
    stems = {}
    for image in dict.fromkeys(images):
        key, stem = image.stem.casefold(), image.stem
        if key in uses:
            while stem.casefold() in reserved:
                uses[key] += 1
                stem = f"{image.stem}-{uses[key]}"
            reserved.add(stem.casefold())
        uses.setdefault(key, 1)
        stems[image] = stem
    return stems

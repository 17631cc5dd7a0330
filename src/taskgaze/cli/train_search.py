"""`taskgaze train irl|category`: refit a search model."""

from pathlib import Path
from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json, progress
from taskgaze.errors import InputError

_Out = Annotated[Path, typer.Option(metavar="DIR", help="Where the weights go.")]
_DEFAULT_OUT = Path("out", "weights")
_PICTURES = {".bmp", ".jpeg", ".jpg", ".png", ".tif", ".tiff", ".webp"}
_MOST_PICTURES = 200


def irl(
    data: Annotated[
        Path, typer.Argument(help="COCO-Search18's folder, with yolov3_detections in it.")
    ],
    leave_out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Do not learn from the images named here.")
    ] = None,
    out: _Out = _DEFAULT_OUT,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Learn the `irl` searcher's policy from people's scanpaths. Validation images are left out."""
    from taskgaze.experiments.scanpaths.detected_scenes import read_detected_scenes
    from taskgaze.experiments.scanpaths.irl_fitting import fit_policy
    from taskgaze.files import OutFolder

    scenes = read_detected_scenes(data, "train")
    held_out = {each.stimulus.image.name for each in read_detected_scenes(data, "validation")}
    held_out |= {file.name for file in _pictures_in(leave_out)} if leave_out else set()
    scenes = [each for each in scenes if each.stimulus.image.name not in held_out]
    with OutFolder(out, ["irl.npz"]).write("irl.npz") as scratch, progress("Fitting") as advance:
        fit_policy(scenes, seed, advance).save(scratch)
    _tell(out / "irl.npz", "weights", as_json)


def category(
    name: Annotated[str, typer.Argument(help="The words for it, such as 'mug'.")],
    exemplars: Annotated[Path, typer.Argument(help="A folder of pictures that it fills.")],
    scenes: Annotated[Path, typer.Argument(help="A folder of scenes like those to be searched.")],
    out: _Out = _DEFAULT_OUT,
    seed: options.Seed = 0,
    as_json: options.AsJson = False,
) -> None:
    """Learn a kind of object from a few pictures. It serves tam, masc, ivsn, ccf and the like."""
    import numpy as np

    from taskgaze.files import OutFolder
    from taskgaze.priority.grids import grid_of, resize
    from taskgaze.priority.images import read_image
    from taskgaze.priority.loading import make_target

    words, files = str(make_target(name, None).text), map(_pictures_in, (exemplars, scenes))
    objects, places = (
        [
            resize(rgb, grid_of(rgb.shape, 640 * 480))
            for rgb in map(read_image, listed[:: len(listed) // _MOST_PICTURES + 1])
        ]
        for listed in files
    )
    from taskgaze.search.deep import resnet
    from taskgaze.search.deep.exemplars import learn_category

    network, rng = resnet.load_classifier(resnet.DEFAULT_CLASSIFIER), np.random.default_rng(seed)
    with OutFolder(out, ["category.npz"]).write("category.npz") as scratch:
        learn_category(words, objects, places, network, rng).save(scratch)
    _tell(out / "category.npz", "category", as_json)


def _pictures_in(folder: Path) -> list[Path]:
    files = [each for each in folder.iterdir() if each.suffix.lower() in _PICTURES]
    if not (shown := sorted(each for each in files if not each.name.startswith("."))):
        raise InputError(f"{folder}: holds no pictures, such as .jpg or .png files.")
    return shown


def _tell(file: Path, setting: str, as_json: bool) -> None:
    if as_json:
        print_json({setting: str(file)})
    else:
        typer.echo(f"Wrote {file}. To use it, add --set {setting}={file}.")

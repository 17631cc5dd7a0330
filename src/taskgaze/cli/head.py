"""`taskgaze head`: help with setting up a real head and camera."""

from typing import Annotated

import typer

from taskgaze.cli import options
from taskgaze.cli.console import print_json

app = typer.Typer(help="Try and measure a real head.", no_args_is_help=True, rich_markup_mode=None)

RobotFile = Annotated[str, typer.Argument(metavar="FILE", help="The robot file.")]


@app.command()
def check(
    file: RobotFile, assignments: options.Assignments = None, as_json: options.AsJson = False
) -> None:
    """Move each axis slowly by 5 degrees and back. Name whatever is wrong."""
    from taskgaze.heads.checkup import check_head
    from taskgaze.scenario import load_scenario

    passed = []
    for finding in check_head(load_scenario(file, assignments or ()).head):
        passed.append(finding)
        typer.echo(finding, err=as_json)
    if as_json:
        print_json({"passed": passed})


@app.command()
def calibrate(
    file: RobotFile, assignments: options.Assignments = None, as_json: options.AsJson = False
) -> None:
    """Measure the signs, the field of view and the camera's delay.

    The head moves 5 degrees each way, for about ten seconds. Keep the scene still.
    """
    from taskgaze.cameras import calibration
    from taskgaze.heads.mount import MountedHead
    from taskgaze.heads.small_moves import slowed
    from taskgaze.scenario import load_scenario

    robot = load_scenario(file, assignments or ())
    mounted = MountedHead(slowed(robot.head))
    found = calibration.calibrate(robot.camera, robot.head, mounted=mounted)
    camera = {"hfov_deg": round(found.hfov_deg, 1), "delay_s": round(found.delay_s, 3)}
    driver = {
        "pan_sign": found.signs[0] * mounted.settings.pan_sign,
        "tilt_sign": found.signs[1] * mounted.settings.tilt_sign,
    }
    if as_json:
        print_json({**camera, **driver, "error_px": found.error_px})
        return
    typer.echo(f"# Merge these into {file}. They fit the picture to {found.error_px:.1f} px.")
    typer.echo("camera:" + "".join(f"\n  {key}: {value}" for key, value in camera.items()))
    typer.echo("head:\n  driver:" + "".join(f"\n    {key}: {sign}" for key, sign in driver.items()))

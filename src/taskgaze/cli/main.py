"""The table of subcommands, and the one place where errors become messages."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from taskgaze import __version__
from taskgaze.cli import compare, head, run, task, train, train_maps, train_search
from taskgaze.cli.check import check
from taskgaze.cli.map import map_images
from taskgaze.cli.replay import replay
from taskgaze.cli.scanpath import scanpath
from taskgaze.cli.score import score
from taskgaze.cli.sweep import sweep
from taskgaze.cli.train_lookahead import walking, watching
from taskgaze.cli.train_rewards import rewards
from taskgaze.cli.train_task_net import task_net
from taskgaze.errors import TaskgazeError

app = typer.Typer(
    help="Decides where a robot's camera looks, by what each task stands to lose.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run.run)
app.command()(compare.compare)
app.command()(sweep)
app.command()(check)
app.command()(replay)
app.command("map")(map_images)
app.command()(scanpath)
app.command()(score)
app.add_typer(head.app, name="head")
app.add_typer(task.app, name="task")
train_maps.add_commands(train.app)
train.app.command()(walking)
train.app.command()(watching)
train.app.command()(task_net)
train.app.command()(train_search.irl)
train.app.command()(train_search.category)
train.app.command()(rewards)
app.add_typer(train.app, name="train")


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"taskgaze {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    """Run the command line."""
    sys.path.append(str(Path.cwd()))  # so that `module:Class` finds a file in this folder
    try:
        app(prog_name="taskgaze")
    except TaskgazeError as error:
        sys.exit(f"taskgaze: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"taskgaze: {where}{error.strerror or error}.")

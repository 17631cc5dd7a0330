"""`taskgaze train`: refit what ships already fitted, one subcommand for each."""

import typer

app = typer.Typer(help="Refit what ships already fitted.", no_args_is_help=True)

"""Progress on standard error and results on standard output."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager

import typer

_UNLIMITED_COLUMNS = 1000


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Show a bar while the block runs; yield a function that moves it on, and may set `total`."""
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), redirect_stdout=False)
    task = bar.add_task(escape(description), total=total)

    def advance(total: int | None = None) -> None:
        bar.start()  # not sooner, so that a mistake in the settings prints only its message
        bar.update(task, advance=1, total=total)

    try:
        yield advance
    finally:
        if bar.live.is_started:
            bar.stop()


def print_table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print names in the first column and figures in the rest. No text is read as markup."""
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table

    cells = list(rows)
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
    for index, heading in enumerate(headings):
        # Headings wrap, so that a figure never has to.
        width = max(map(cell_len, [*heading.split(), *(row[index] for row in cells)]), default=1)
        table.add_column(heading, justify="right" if index else "left", width=width)
    for row in cells:
        table.add_row(*row)
    Console(markup=False, emoji=False, width=_UNLIMITED_COLUMNS).print(table)


def print_json(result: Mapping[str, object]) -> None:
    """Print the one object that `--json` promises."""
    typer.echo(json.dumps(result, allow_nan=False))

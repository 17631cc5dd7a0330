"""The bids as they change, on standard error: redrawn on a terminal, or as lines in a log."""

import time
from collections.abc import Mapping
from math import inf

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from taskgaze.health import Health, Level
from taskgaze.records import Gaze

MAX_BIDS = 12  # the highest
LOG_EVERY_S = 2.0

_STYLES = {Level.OK: "green", Level.WARN: "yellow", Level.ERROR: "bold red"}


class LiveBids:
    """Use it in a `with` block. Nothing appears before the first `show`, which never draws."""

    def __init__(self, title: str) -> None:
        self._title, self._console = title, Console(stderr=True, markup=False, emoji=False)
        self._gaze: Gaze | None = None
        self._health: Mapping[str, Health] = {}
        self._steps, self._total, self._logged_s = 0, 0, -inf
        self._live = Live(self, console=self._console, refresh_per_second=8, redirect_stdout=False)

    def show(
        self, gaze: Gaze | None, total: int = 0, health: Mapping[str, Health] | None = None
    ) -> None:
        """Note a decision, if there is one, with the steps expected and the parts' health."""
        health = health or {}
        changed = {part: now for part, now in health.items() if now != self._health.get(part)}
        self._gaze, self._total, self._health = gaze or self._gaze, total, health
        self._steps += gaze is not None
        if self._console.is_terminal:
            self._live.start()
            return
        for part, now in changed.items():
            self._console.out(f"{part}: {now.message}")
        if gaze and time.monotonic() - self._logged_s >= LOG_EVERY_S:
            self._logged_s = time.monotonic()
            bids = ", ".join(f"{name} {bid:.3f}" for name, bid in _highest(gaze))
            self._console.out(f"{self._heading()}: {gaze.reason}. Bids: {bids}")

    def __enter__(self) -> "LiveBids":
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def __rich__(self) -> Group:
        parts: list[RenderableType] = [Text(self._heading(), "bold")]
        if gaze := self._gaze:
            parts += [_bars(gaze), Text(gaze.reason)]
        parts += [
            Text(f"{part}: {h.message}", _STYLES[h.level]) for part, h in self._health.items()
        ]
        return Group(*parts)

    def _heading(self) -> str:
        heading = f"{self._title}, step {self._steps}" + (
            f" of {self._total}" if self._total else ""
        )
        return f"{heading}, {len(self._gaze.tracks)} tracked" if self._gaze else heading


def _highest(gaze: Gaze) -> list[tuple[str, float]]:
    """Keep the file's order, so that rows do not jump about."""
    shown = sorted(gaze.bids, key=lambda name: (name != gaze.winner, -gaze.bids[name]))[:MAX_BIDS]
    return [(name, bid) for name, bid in gaze.bids.items() if name in shown]


def _bars(gaze: Gaze) -> Table:
    table = Table("", "Behaviour", Column("Lost a second", justify="right"), "", box=None)
    for name, bid in _highest(gaze):
        won = name == gaze.winner
        style = "cyan" if won else "grey50"
        bar = ProgressBar(
            sum(gaze.bids.values()) or 1, bid, 30, complete_style=style, finished_style=style
        )
        table.add_row(
            ">" if won else "", Text(name), f"{bid:.3f}", bar, style="bold" if won else ""
        )
    return table

"""The episodes played so far, kept in SQLite so that a kill at any moment loses none of them."""

import json
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from taskgaze.errors import InputError
from taskgaze.experiments.comparison import Summary

_APPLICATION_ID, _FORMAT_VERSION = 0x7467_7377, 1
_CREATE = f"""
    BEGIN IMMEDIATE;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {_FORMAT_VERSION};
    CREATE TABLE IF NOT EXISTS episodes (
        cell TEXT, seed INTEGER, episode INTEGER, summary TEXT, PRIMARY KEY (cell, seed, episode)
    ) WITHOUT ROWID;
    COMMIT;
"""


class Store:
    """Episodes' summaries by their cell's key, their seed and their number."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def add(self, key: str, seed: int, summaries: Mapping[int, Summary]) -> None:
        """Keep all of them, or none."""
        rows = [(key, seed, n, json.dumps(each, default=float)) for n, each in summaries.items()]
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO episodes VALUES (?, ?, ?, ?)", rows)

    def missing(self, key: str, seed: int, episodes: int) -> list[int]:
        """Return those of the first `episodes` that are still to be played."""
        query = "SELECT episode FROM episodes WHERE cell = ? AND seed = ?"
        played = {number for (number,) in self._database.execute(query, (key, seed))}
        return [number for number in range(episodes) if number not in played]

    def summaries(self, key: str, seed: int, episodes: int) -> list[Summary]:
        """Return the first `episodes`, in order."""
        query = (
            "SELECT summary FROM episodes WHERE cell = ? AND seed = ? AND episode < ? "
            "ORDER BY episode"
        )
        return [
            json.loads(text) for (text,) in self._database.execute(query, (key, seed, episodes))
        ]


@contextmanager
def open_store(file: Path) -> Iterator[Store]:
    """Open the store, or start one. Any other file of that name is left as it is."""
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(file, timeout=60)) as database:
            pages, application, version = (
                database.execute(f"PRAGMA {name}").fetchone()[0]
                for name in ("page_count", "application_id", "user_version")
            )
            if not pages:
                database.executescript(_CREATE)
            elif (application, version) != (_APPLICATION_ID, _FORMAT_VERSION):
                raise sqlite3.DatabaseError("not a sweep's progress that this version can read")
            yield Store(database)
    except sqlite3.DatabaseError as error:
        raise InputError(f"{file}: {error}. Move it, or choose another --out.") from error

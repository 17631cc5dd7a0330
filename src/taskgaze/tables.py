"""Reading CSV files as spreadsheets save them, with errors that name the line."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from math import isfinite, nan
from pathlib import Path
from typing import TextIO

import numpy as np

from taskgaze.arrays import Array
from taskgaze.errors import InputError

SEPARATORS = ",;\t|"
MAX_TITLE_LINES = 20
MAX_LINE_CHARACTERS = 100_000
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none"}


@dataclass(frozen=True)
class Table:
    """Rows of text under named columns. Blank rows are left out, and `lines` numbers the rest."""

    file: Path
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    lines: Sequence[int]
    decimal_comma: bool
    at_header: str  # starts a message about the columns

    def where(self, row: int) -> str:
        """Return the 'file: line 7: ' that starts a message about a row."""
        return f"{self.file}: line {self.lines[row]}: "

    def text(self, column: str) -> list[str]:
        """Return a column's cells, without the spaces around them."""
        index = self.columns.index(column)
        return [row[index].strip() for row in self.rows]

    def numbers(self, column: str, allow_missing: bool = False) -> Array:
        """Return a column as finite numbers; with `allow_missing`, an empty cell gives NaN."""
        index = self.columns.index(column)
        try:
            values = np.array([float(row[index]) for row in self.rows])
            if np.isfinite(values).all():
                return values
        except ValueError:
            pass
        cells = enumerate(self.text(column))
        return np.array([self._number(cell, row, column, allow_missing) for row, cell in cells])

    def _number(self, cell: str, row: int, column: str, allow_missing: bool) -> float:
        if allow_missing and cell.lower() in _MISSING:
            return nan
        plain = cell.replace("−", "-")
        try:
            if isfinite(value := float(plain.replace(",", ".") if self.decimal_comma else plain)):
                return value
        except ValueError:
            pass
        found = f"'{cell[:40]}'" if cell else "empty"
        raise InputError(f"{self.where(row)}{column} is {found}; give a number such as 1234.5.")


def read_table(file: Path, required: Sequence[str]) -> Table:
    """Read a whole file, whose header must name the required columns, in any order or case."""
    (table,) = read_in_parts(file, required, rows_each=None)
    return table


def read_in_parts(file: Path, required: Sequence[str], rows_each: int | None) -> Iterator[Table]:
    """Read a file a part at a time, so that memory does not grow with its length."""
    try:
        with file.open(encoding="utf-8-sig", newline="") as stream:
            yield from _parts(file, _lines(file, stream), required, rows_each)
    except UnicodeDecodeError:
        raise InputError(f"{file}: is not UTF-8 text; save it as 'CSV UTF-8'.") from None
    except csv.Error as error:
        raise InputError(f"{file}: not valid CSV ({error}); check its quotes.") from None
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}.") from error


def _lines(file: Path, stream: TextIO) -> Iterator[str]:
    while line := stream.readline(MAX_LINE_CHARACTERS + 1):
        if len(line) > MAX_LINE_CHARACTERS:
            raise InputError(f"{file}: has a line of over {MAX_LINE_CHARACTERS:,} characters.")
        yield line


def _parts(
    file: Path, stream: Iterator[str], required: Sequence[str], rows_each: int | None
) -> Iterator[Table]:
    top = list(islice(stream, MAX_TITLE_LINES + 1))
    header_line, separator, columns = _find_header(file, top, required)
    reader = csv.reader(chain(top[header_line:], stream), delimiter=separator, strict=True)
    numbered = ((header_line + reader.line_num, row) for row in reader if any(map(str.strip, row)))
    if not (part := list(islice(numbered, rows_each))):
        raise InputError(f"{file}: has no rows under the header on line {header_line}.")
    while part:
        for line, row in part:
            if len(row) < len(columns) or any(map(str.strip, row[len(columns) :])):
                raise InputError(
                    f"{file}: line {line}: has {len(row)} cells, and the header has "
                    f"{len(columns)}; give one for each column."
                )
        lines, rows = zip(*part, strict=True)
        yield Table(file, columns, rows, lines, separator != ",", f"{file}: line {header_line}: ")
        part = list(islice(numbered, rows_each))


def _find_header(
    file: Path, top: Sequence[str], required: Sequence[str]
) -> tuple[int, str, list[str]]:
    """Find the line and the separator that give the most of the required columns."""
    spelling = {_fold(name): name for name in required}
    readings = [
        (line, separator, [spelling.get(_fold(cell), cell.strip()) for cell in cells])
        for line, text in enumerate(top, start=1)
        for separator in SEPARATORS
        for cells in csv.reader([text], delimiter=separator, skipinitialspace=True)
        if any(map(str.strip, cells))
    ]
    if not readings:
        raise InputError(f"{file}: is empty; it needs the columns {', '.join(required)}.")
    line, separator, columns = max(
        readings, key=lambda each: (len(set(required) & set(each[2])), len(each[2]))
    )
    if missing := [name for name in required if name not in columns]:
        raise InputError(f"{file}: line {line}: no column is called {', '.join(missing)}; add it.")
    while not columns[-1]:
        columns.pop()
    if twice := [name for name, count in Counter(columns).items() if name and count > 1]:
        raise InputError(f"{file}: line {line}: two columns are called {twice[0]}; keep one.")
    return line, separator, columns


def as_inert_text(text: str) -> str:
    """Return a cell to write, with a quote before it if a spreadsheet would run it as a formula."""
    try:
        float(text)
    except ValueError:
        return f"'{text}" if text.lstrip().startswith(tuple("=+-@")) else text
    return text


def _fold(name: str) -> str:
    return name.strip().casefold().replace(" ", "_")

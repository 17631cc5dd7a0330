"""Errors that a user can act on; the command line prints these without a traceback."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class TaskgazeError(Exception):
    """Something went wrong, and the message says what to do about it."""


class InputError(TaskgazeError, ValueError):
    """A file, setting or argument cannot be used as given."""


class MissingExtraError(TaskgazeError, ImportError):
    """An optional dependency is not installed."""


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence with the nearest of the known words, and the list of them all."""
    choices = sorted(known)
    if not choices:
        return "Nothing can be set here."
    nearest = get_close_matches(word, choices, n=1) or get_close_matches(word.lower(), choices, n=1)
    guess = f"Did you mean '{nearest[0]}'? " if nearest else ""
    return f"{guess}Choose from: {', '.join(choices)}."


@contextmanager
def needs_extra(extra: str, purpose: str) -> Iterator[None]:
    """Turn a failed import inside the block into the command that installs the extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f"{purpose} needs {error.name}, which is not installed. "
            f"Install taskgaze again with its {extra} extra; in a clone: pip install '.[{extra}]'"
        ) from error

"""Keeping passwords out of whatever is shown or saved."""

import re
from collections.abc import Mapping
from typing import Any, overload

MASK = "***"

# Up to the last @, because people type passwords that hold @, / or # without escaping them.
# The second form is an address whose start is missing or mistyped.
_LOGIN = re.compile(r"(?<=://).*@|\b\w+:(?!//)\S*@")
_PARAMETER = re.compile(r"((?:pas\w{0,7}|pwd?|token|secret|auth|key)=)[^&\s]+", re.IGNORECASE)
_SECRET_KEY = re.compile(r"passw|pwd|secret|token$", re.IGNORECASE)


@overload
def redact(value: str) -> str: ...
@overload
def redact(value: object) -> Any: ...
def redact(value: object) -> Any:
    """Return text, or a tree of settings, with logins in addresses and secret values masked."""
    if isinstance(value, str):
        return _PARAMETER.sub(rf"\1{MASK}", _LOGIN.sub(f"{MASK}@", value))
    if isinstance(value, Mapping):
        return {
            key: MASK if isinstance(each, str | int | float) and _is_secret(key) else redact(each)
            for key, each in value.items()
        }
    if isinstance(value, list | tuple):
        return [redact(each) for each in value]
    return value


def _is_secret(key: object) -> bool:
    return bool(_SECRET_KEY.search(str(key)))

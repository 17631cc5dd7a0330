"""How names and figures are written for people, in pages and in the terminal."""

_UNITS = ("s", "m", "deg", "rad")


def heading(key: str) -> str:
    """Turn `walked_m` into `walked (m)`."""
    *words, last = key.split("_")
    return " ".join([*words, f"({last})" if words and last in _UNITS else last])


def figure(value: float) -> str:
    """Write a count whole, a truth as yes or no, and anything else to four digits."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"

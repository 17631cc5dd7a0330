"""Filling a template. Everything is escaped, so a user's text stays text."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

_TEMPLATES = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def render(template: str, **values: object) -> str:
    """Return the page made from a file in `templates/`."""
    return _TEMPLATES.get_template(template).render(values)


def data_url(content: bytes, media_type: str) -> str:
    """Return a URL that holds the content itself, so that the page needs no other file."""
    return f"data:{media_type};base64,{b64encode(content).decode()}"

"""What a few exemplars teach about a kind of object, in the form that each model needs."""

from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np

from taskgaze.arrays import Image
from taskgaze.errors import InputError
from taskgaze.priority.fitted import load_fitted, save_fitted
from taskgaze.priority.grids import Map
from taskgaze.priority.protocols import Target

SHIPPED = Path(__file__).parent / "weights"
_MODEL = "a category"


@dataclass(frozen=True)
class Category:
    """One kind of object.

    Attributes:
        name: The words for it.
        boundary: A linear classifier of `pooled_energies`, with its bias last; for `tam`.
        prototype: The mean of the exemplars' deep features; for `ivsn`.
        consistent: The weight of each category-consistent feature, and 0 for the rest; for `ccf`.
        picture: The mean of the exemplars' pixels, for the models that only take a template.
    """

    name: str
    boundary: Map
    prototype: Map
    consistent: Map
    picture: Image

    def save(self, file: Path) -> None:
        """Write it as npz."""
        save_fitted(file, _MODEL, {f.name: np.asarray(getattr(self, f.name)) for f in fields(self)})


def category_of(target: Target, file: Path | None) -> Category | None:
    """Return the category that a target's words name, from that file or the one that ships."""
    if not target.text:
        return None
    arrays = dict(load_fitted(file or SHIPPED / "bottle.npz", _MODEL))
    category = Category(str(arrays.pop("name")), **arrays)
    if category.name.casefold() != target.text.casefold():
        raise InputError(
            f"This model has learned '{category.name}', not '{target.text}'. Give a template, or "
            "learn the words with `taskgaze train category`. The default model takes any words."
        )
    return category

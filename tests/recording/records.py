"""Any record at all, made from its annotations, so that a new field is tested without a word."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from types import NoneType, UnionType
from typing import Union, get_args, get_origin, get_type_hints

from hypothesis import strategies as st

from taskgaze.records import Matrix

FLOATS = st.floats(1e-3, 1)  # within what every record accepts, with all their digits in use
TEXTS = st.text(st.characters(codec="utf-8", exclude_characters="\0"), max_size=6)
WORDS = TEXTS.map("é{}".format)  # never blank


def any_value(hint):
    origin, inner = get_origin(hint), get_args(hint)
    if hint == Matrix:
        return st.integers(0, 3).flatmap(lambda n: st.tuples(*[st.tuples(*[FLOATS] * n)] * n))
    if origin in (Union, UnionType):
        return st.one_of(*map(any_value, inner))
    if origin is Sequence or ... in inner:
        return st.lists(any_value(inner[0]), max_size=2).map(tuple)
    if origin is tuple:
        return st.tuples(*map(any_value, inner))
    if origin is Mapping:
        return st.dictionaries(TEXTS, any_value(inner[1]), max_size=2)
    if is_dataclass(hint):
        hints = get_type_hints(hint)
        values = {each.name: any_value(hints[each.name]) for each in fields(hint)}
        return st.builds(hint, **values | dict.fromkeys(values.keys() & {"label"}, WORDS))
    plain = {float: FLOATS, str: TEXTS, int: st.integers(0, 2**40), NoneType: st.none()}
    return plain[hint] if hint in plain else st.from_type(hint)

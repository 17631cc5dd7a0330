"""How a record is laid out as a ROS 2 message, worked out from its annotations.

The `.msg` files, the nodes' topics and recordings all follow from this, so they cannot disagree.

| Annotation | Message |
|---|---|
| `float`, `int`, `bool`, `str` | `float64`, `int64`, `bool`, `string` |
| an `Enum` or a `Literal` | that of its values |
| another record | the message of that name |
| `Sequence[X]`, `tuple[X, ...]`, `tuple[X, X]` | `X[]` |
| `Matrix` (square) | `float64[]`, row by row |
| `Mapping[str, X]` | `NamedX[]`, each with a `name` and a `value` |
| `X | None` | `X`, after a flag `has_<field>` |

A record with a `stamp_s` also gets a `header`. That is for ROS's tools; `stamp_s` is exact.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from enum import Enum
from functools import cache
from math import isqrt
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from taskgaze.records import Matrix

PACKAGE = "taskgaze_msgs"
_PRIMITIVES: dict[Any, str] = {float: "float64", int: "int64", bool: "bool", str: "string"}

Record = TypeVar("Record")
Make = Callable[[str, dict[str, Any]], Any]
"""Builds a message from its type's name, such as `std_msgs/Header`, and its fields."""


@dataclass(frozen=True)
class Layout:
    """One annotation's message type, with the conversions to it and back.

    Attributes:
        type: The type as a `.msg` file writes it.
        pack: Turns a value into its message form.
        unpack: Turns that back, reading fields as attributes.
        definitions: The field lines of every message of ours that the type involves, by name.
    """

    type: str
    pack: Callable[[Any, Make], Any]
    unpack: Callable[[Any], Any]
    definitions: Mapping[str, Sequence[str]] = field(default_factory=dict)


def pack(record: object, make: Make) -> Any:
    """Return the record as a message."""
    return layout_of(type(record)).pack(record, make)


def unpack(kind: type[Record], message: Any) -> Record:
    """Return the record that a message holds."""
    record: Record = layout_of(kind).unpack(message)
    return record


def as_dict(_name: str, members: dict[str, Any]) -> dict[str, Any]:
    """A `Make` for where ROS's classes are not at hand."""
    return members


def to_ns(stamp_s: float) -> int:
    """Return a stamp in whole nanoseconds. ROS has no time before 0."""
    return max(round(stamp_s * 1e9), 0)


def pack_header(stamp_s: float, frame_id: str, make: Make) -> Any:
    """Return a `std_msgs/Header`."""
    sec, nanosec = divmod(to_ns(stamp_s), 10**9)
    stamp = make("builtin_interfaces/Time", {"sec": sec % 2**31, "nanosec": nanosec})
    return make("std_msgs/Header", {"stamp": stamp, "frame_id": frame_id})


def layout_of(hint: Any) -> Layout:
    """Return the layout of a record's class, or of any annotation in the table above."""
    return _work_out(hint)


@cache
def _work_out(hint: Any) -> Layout:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in _PRIMITIVES:
        # The cast matters: rclpy silently corrupts an int or a float32 in a float64 field.
        return Layout(_PRIMITIVES[hint], lambda value, _: hint(value), hint)
    if origin is Literal:
        return layout_of(type(arguments[0]))
    if isinstance(hint, type) and issubclass(hint, Enum):
        values = layout_of(type(next(iter(hint)).value))
        return Layout(values.type, lambda member, _: member.value, hint)
    if hint == Matrix:
        return Layout("float64[]", lambda rows, _: [float(x) for r in rows for x in r], _square)
    if origin in (Sequence, tuple) and set(arguments) <= {arguments[0], ...}:
        return _sequence(layout_of(arguments[0]))
    if origin is Mapping and arguments[0] is str:
        return _mapping(layout_of(arguments[1]))
    if isinstance(hint, type) and is_dataclass(hint):
        return _record(hint)
    raise TypeError(f"{hint} has no message layout; use one of those listed in {__name__}.")


def _square(flat: Sequence[float]) -> Matrix:
    size = isqrt(len(flat))
    return tuple(tuple(flat[row * size : (row + 1) * size]) for row in range(size))


def _sequence(item: Layout) -> Layout:
    if item.type.endswith("[]"):
        raise TypeError("A message cannot hold a list of lists; make the inner one a record.")
    return Layout(
        f"{item.type}[]",
        lambda values, make: [item.pack(value, make) for value in values],
        lambda values: tuple(map(item.unpack, values)),
        item.definitions,
    )


def _mapping(value: Layout) -> Layout:
    stem = value.type.removeprefix(f"{PACKAGE}/").replace("[]", "Array")
    entry = f"{PACKAGE}/Named{stem[0].upper()}{stem[1:]}"
    return Layout(
        f"{entry}[]",
        lambda items, make: [
            make(entry, {"name": str(name), "value": value.pack(each, make)})
            for name, each in items.items()
        ],
        lambda entries: {each.name: value.unpack(each.value) for each in entries},
        {entry: ["string name", f"{value.type} value"], **value.definitions},
    )


def _record(kind: type) -> Layout:
    name, hints = f"{PACKAGE}/{kind.__name__}", get_type_hints(kind)
    stamped = "stamp_s" in hints
    lines = ["std_msgs/Header header"] if stamped else []
    definitions: dict[str, Sequence[str]] = {name: lines}
    members: list[tuple[str, Layout, str | None]] = []
    for key in (each.name for each in fields(kind)):
        hint, flag = hints[key], None
        if get_origin(hint) in (Union, UnionType):
            (hint,), flag = set(get_args(hint)) - {NoneType}, f"has_{key}"
            lines.append(f"bool {flag}")
        member = layout_of(hint)
        lines.append(f"{member.type} {key}")
        definitions.update(member.definitions)
        members.append((key, member, flag))

    def pack_record(record: Any, make: Make) -> Any:
        packed = {"header": pack_header(record.stamp_s, "", make)} if stamped else {}
        for key, member, flag in members:
            value = getattr(record, key)
            if flag:
                packed[flag] = value is not None
            if value is not None:
                packed[key] = member.pack(value, make)
        return make(name, packed)

    def unpack_record(message: Any) -> Any:
        return kind(
            **{
                key: None
                if flag and not getattr(message, flag)
                else member.unpack(getattr(message, key))
                for key, member, flag in members
                if hasattr(message, key)  # a recording may be older than the field
            }
        )

    return Layout(name, pack_record, unpack_record, definitions)

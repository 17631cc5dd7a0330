"""Reading YAML into checked settings, with errors that name the file, the field and the fix."""

from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import YAMLError
from ruamel.yaml.nodes import CollectionNode, MappingNode, Node

from taskgaze.errors import InputError, suggest

MAX_YAML_BYTES = 256 * 1024
MAX_YAML_DEPTH = 20
MAX_YAML_VALUES = 50_000  # counted after aliases are expanded


class Settings(BaseModel):
    """The base of every settings model: frozen, with no unknown keys, NaN or infinity."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True
    )

    @field_validator("*", mode="before")
    @classmethod
    def _refuse_true_as_a_number(cls, value: object, info: ValidationInfo) -> object:
        if isinstance(value, bool) and cls.model_fields[str(info.field_name)].annotation in (
            int,
            float,
        ):
            raise ValueError("give a number")
        return value


def beside_the_file(path: Path, info: ValidationInfo) -> Path:
    """Start a relative path from the folder of the file that is being read."""
    file: Path | None = (info.context or {}).get("file")
    return (file.parent if file else Path()) / path.expanduser()


RelativePath = Annotated[Path, AfterValidator(beside_the_file)]
"""A path which, if relative, starts from the folder of the file that names it."""

Model = TypeVar("Model", bound=BaseModel)


def read_yaml(file: Path) -> dict[str, Any]:
    """Read a file that holds one mapping, in UTF-8 or UTF-16."""
    try:
        with file.open("rb") as stream:
            content = stream.read(MAX_YAML_BYTES + 1)
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}.") from error
    if len(content) > MAX_YAML_BYTES:
        raise InputError(f"{file}: larger than the limit of {MAX_YAML_BYTES // 1024} KiB.")
    tree = parse_yaml(content, str(file))
    if not isinstance(tree, dict):
        raise InputError(f"{file}: expected lines of the form 'key: value'.")
    return tree


def parse_yaml(content: bytes | str, source: str) -> Any:
    """Parse YAML within the limits; `source` names it in errors."""
    parser = YAML(typ="safe", pure=True)
    parser.max_depth = MAX_YAML_DEPTH
    try:
        root = parser.compose(content)
        if _expands_within_limit(root):  # merging with `<<` would copy without bound
            return root and _with_plain_spaces(parser.constructor.construct_document(root))
    except (YAMLError, ValueError, TypeError) as error:
        raise InputError(f"{source}: {_yaml_problem(error, content)}") from None
    raise InputError(f"{source}: holds more than the limit of {MAX_YAML_VALUES} values.")


def _expands_within_limit(root: Node | None) -> bool:
    pending, count = [root], 1
    while pending and count <= MAX_YAML_VALUES:
        if isinstance(node := pending.pop(), CollectionNode):
            children = chain(*node.value) if isinstance(node, MappingNode) else node.value
            pending.extend(children)
            count += len(node.value)
    return count <= MAX_YAML_VALUES


def _with_plain_spaces(node: Any) -> Any:
    """Text copied from a web page has no-break spaces, with which a name would match nothing."""
    if isinstance(node, dict):
        return {_with_plain_spaces(key): _with_plain_spaces(each) for key, each in node.items()}
    if isinstance(node, list):
        return [_with_plain_spaces(each) for each in node]
    return node.replace("\xa0", " ") if isinstance(node, str) else node


def _yaml_problem(error: Exception, content: bytes | str) -> str:
    # The parser's own text quotes values and whole lines, which may hold a password.
    mark = getattr(error, "problem_mark", None)
    line = f"line {mark.line + 1}: " if mark else ""
    problem = getattr(error, "problem", None) or str(error).splitlines()[0]
    if isinstance(error, DuplicateKeyError):
        return f"{line}{problem.split(' with value')[0]}; keep one of them."
    if "'\\t'" in problem:
        return f"{line}a tab is not allowed here; indent with spaces."
    if "character #x" in problem:
        return "is not UTF-8 text; save it with that encoding."
    if "alias" in problem or "tag" in problem:
        return f"{line}a value that starts with * or ! needs quotes."
    if "depth" in problem:
        return f"{line}nested deeper than the limit of {MAX_YAML_DEPTH} levels."
    if b"\xc2\xa0" in (content if isinstance(content, bytes) else content.encode()):
        return f"{line}not valid YAML; it has no-break spaces, as from a web page, so retype them."
    return f"{line}not valid YAML ({problem}); check the indentation, colons and quotes."


def override(tree: dict[str, Any], assignments: Iterable[str]) -> None:
    """Apply `a.b=value` assignments in place. A list's item goes by its index, name or type."""
    for assignment in assignments:
        path, equals, text = assignment.partition("=")
        *parents, last = keys = [key.strip() for key in path.split(".")]
        if not equals or not all(keys):
            raise InputError(f"--set {path}: write it as KEY=VALUE, such as world.steps=50.")
        node: Any = tree
        for key in parents:
            slot = _slot(node, key, path)
            child = node.get(slot) if isinstance(node, dict) else node[slot]
            if child is None or isinstance(child, str):  # a bare name is short for {type: name}
                child = {"type": child} if child else {}
            node[slot] = node = child
        node[_slot(node, last, path)] = parse_yaml(text, f"--set {path}")


def _slot(node: object, key: str, path: str) -> str | int:
    if isinstance(node, dict):
        return key
    if not isinstance(node, list):
        raise InputError(f"--set {path}: '{key}' is set on a plain value, which has no keys.")
    slots = {str(index): index for index in range(len(node))}
    for index, item in enumerate(node):
        name = item.get("name", item.get("type")) if isinstance(item, dict) else item
        slots.setdefault(str(name), index)
    if key not in slots:
        raise InputError(f"--set {path}: the list has no '{key}'. {suggest(key, slots)}")
    return slots[key]


def validate(
    model: type[Model], tree: Mapping[str, Any], file: Path | None = None, section: str = ""
) -> Model:
    """Check `tree`, which stands at `section` of `file`, against the model."""
    try:
        return model.model_validate(tree, context={"file": file})
    except ValidationError as error:
        problems = error.errors()
        # A misspelt key also shows as a missing one; the misspelling is the cause.
        first = next((p for p in problems if p["type"] == "extra_forbidden"), problems[0])
        raise InputError(locate(file, section, *first["loc"]) + _explain(model, first)) from None


def locate(file: Path | None, *keys: str | int) -> str:
    """Return the 'file: a.b: ' that starts a message about a setting."""
    parts = (str(file or ""), ".".join(str(key) for key in keys if key != ""))
    return "".join(f"{part}: " for part in parts if part)


def _explain(model: type[BaseModel], problem: ErrorDetails) -> str:
    if problem["type"] == "extra_forbidden":
        *parents, key = problem["loc"]
        return f"unknown key. {suggest(str(key), _keys_at(model, parents))}"
    if problem["type"] == "missing":
        return "is required; add it."
    if problem["type"] == "model_type":
        return "should hold 'key: value' lines, indented under it."
    message = problem["msg"].removeprefix("Value error, ").removeprefix("Input ").rstrip(".")
    value = problem["input"]
    # Text is not echoed, since it may be a password.
    return f"{message} (it is {value})." if isinstance(value, int | float) else f"{message}."


def _keys_at(annotation: Any, path: list[str | int]) -> set[str]:
    if not (isinstance(annotation, type) and hasattr(annotation, "model_fields")):
        return {key for inner in get_args(annotation) for key in _keys_at(inner, path)}
    fields = annotation.model_fields
    for depth, key in enumerate(path):
        if key in fields:
            return _keys_at(fields[key].annotation, path[depth + 1 :])
    return set(fields)

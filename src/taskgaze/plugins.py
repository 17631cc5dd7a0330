"""Finding behaviours, arbiters, routines, worlds, maps and drivers by name.

A plug-in is a class. If it has settings, its `Settings` attribute is their model.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Generic, TypeVar

from pydantic import ConfigDict, PrivateAttr, ValidationInfo, model_validator

from taskgaze.errors import InputError, TaskgazeError, suggest
from taskgaze.settings import Settings, locate, validate

Plugin = TypeVar("Plugin")


class Choice(Settings):
    """A plug-in as a file names it: a bare name, or `type` beside the plug-in's own settings."""

    model_config = ConfigDict(extra="allow")

    type: str
    _file: Path | None = PrivateAttr(None)

    @model_validator(mode="before")
    @classmethod
    def _expand_bare_name(cls, value: object) -> object:
        return {"type": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _remember_file(self, info: ValidationInfo) -> "Choice":
        self._file = self._file or (info.context or {}).get("file")
        return self

    @property
    def options(self) -> dict[str, Any]:
        """The plug-in's own settings, not yet checked."""
        return self.model_extra or {}

    @property
    def file(self) -> Path | None:
        """The file that the choice was read from."""
        return self._file


@dataclass(frozen=True)
class Configured(Generic[Plugin]):
    """A plug-in's class with its checked settings. Nothing is opened until `build`."""

    factory: Callable[..., Plugin]
    settings: Any

    def build(self, *arguments: object) -> Plugin:
        """Make an instance, passing the settings and then the arguments."""
        return self.factory(self.settings, *arguments)


class Registry(Generic[Plugin]):
    """The plug-ins of one kind: built in, offered by an entry point, or named as `module:Class`."""

    def __init__(
        self,
        kind: str,
        group: str,
        built_in: Mapping[str, str],
        default_settings: type[Settings] = Settings,
    ) -> None:
        self.kind = kind
        self._group = group
        self._built_in = built_in
        self._default_settings = default_settings

    @cached_property
    def targets(self) -> dict[str, str]:
        """Every known name, with its `module:Class`."""
        from importlib.metadata import entry_points  # slow, and seldom needed

        return {**{e.name: e.value for e in entry_points(group=self._group)}, **self._built_in}

    def find(self, name: str, where: str = "") -> Callable[..., Plugin]:
        """Import the class called `name`; `where` starts the message if there is none."""
        target = name if ":" in name else self._built_in.get(name) or self.targets.get(name)
        if target is None:
            raise InputError(f"{where}unknown {self.kind} '{name}'. {suggest(name, self.targets)}")
        try:
            found: Callable[..., Plugin] = resolve_name(target)
        except TaskgazeError:
            raise
        except (ImportError, AttributeError, ValueError) as error:
            raise InputError(
                f"{where}cannot load the {self.kind} '{name}' ({error}). "
                "Write it as module:Class, such as mine:Mine for a file mine.py in this folder."
            ) from error
        return found

    def configure(self, choice: Choice, section: str = "") -> Configured[Plugin]:
        """Find the class and check its settings, which stand at `section` of their file."""
        factory = self.find(choice.type, locate(choice.file, section))
        model = getattr(factory, "Settings", self._default_settings)
        return Configured(factory, validate(model, choice.options, choice.file, section))

"""What a recording says of its run: enough to build the same controller, and no login."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from taskgaze import __version__
from taskgaze.errors import InputError
from taskgaze.redaction import redact
from taskgaze.scenario import Scenario
from taskgaze.settings import parse_yaml, validate

METADATA_NAME = "taskgaze"
FORMAT_VERSION = "1"


@dataclass(frozen=True)
class Manifest:
    """The arguments of the run's `GazeController`."""

    scenario: Scenario
    seed: int
    episode: int

    def to_metadata(self) -> dict[str, str]:
        """Return MCAP's metadata. No decision depends on how devices are reached, so that goes."""
        tree = self.scenario.model_dump(mode="json", exclude={"camera": {"source"}})
        tree["head"]["driver"] = self.scenario.head.driver.type
        file = self.scenario.behaviours[0].file  # plug-ins' relative paths start from it
        return {
            "format_version": FORMAT_VERSION,
            "taskgaze_version": __version__,
            "scenario": json.dumps(redact(tree), ensure_ascii=False),
            "file": str(file.resolve()) if file else "",
            "seed": str(self.seed),
            "episode": str(self.episode),
        }

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, str], recording: Path) -> "Manifest":
        """Read it back; `recording` is named in errors."""
        if (version := metadata.get("format_version")) != FORMAT_VERSION:
            raise InputError(
                f"{recording}: its format is version {version}, and this taskgaze reads "
                f"version {FORMAT_VERSION}. Update taskgaze."
            )
        try:
            tree = parse_yaml(metadata["scenario"], "its settings")
            scenario = validate(Scenario, tree, Path(metadata["file"] or recording))
            return cls(scenario, int(metadata["seed"]), int(metadata["episode"]))
        except (KeyError, ValueError) as error:
            raise InputError(f"{recording}: its settings cannot be used ({error})") from None

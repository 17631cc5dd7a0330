"""Arguments that several subcommands take."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

ScenarioName = Annotated[
    str, Argument(metavar="SCENARIO", help="A built-in scenario, such as walk, or a YAML file.")
]
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change a setting, such as world.steps=50."),
]
WorldName = Annotated[
    str | None, Option("--world", help="Simulate the file's robot in this world, such as watch.")
]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="Where results go. By default, a folder under out/.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON object and nothing else.")]

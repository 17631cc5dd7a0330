"""The arguments that choose a priority map, which `map`, `scanpath` and `score` share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

if TYPE_CHECKING:
    from taskgaze.priority import PriorityMap

MODEL_HELP = (
    "learned, itti-koch, gbvs, aim, bms, sun, judd, statistical, surprise, centre, guided-search, "
    "ehinger, or module:Class for your own."
)
ModelName = Annotated[
    str | None,
    Option(metavar="M", help=f"{MODEL_HELP} By default itti-koch, or learned for a target."),
]
TargetText = Annotated[str | None, Option(metavar="TEXT", help="What to look for, in words.")]
TemplateFile = Annotated[Path | None, Option(metavar="FILE", help="A picture of what to look for.")]
ModelSettings = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="Change one of the model's own settings."),
]


def settings_tree(assignments: list[str] | None) -> dict[str, Any]:
    """Turn `--set` arguments into nested settings."""
    from taskgaze.settings import override

    tree: dict[str, Any] = {}
    override(tree, assignments or ())
    return tree


def chosen_model(
    name: str | None, target: str | None, template: Path | None, assignments: list[str] | None
) -> "PriorityMap":
    """Load the map that the arguments describe."""
    from taskgaze.priority.loading import PriorityMap, configure, make_target

    wanted = make_target(target, template)
    name = name or ("itti-koch" if wanted.kind == "none" else "learned")
    return PriorityMap(configure(name, settings_tree(assignments)), name, wanted)

"""Fitted rewards as a scenario file, a table and JSON."""

from collections.abc import Sequence
from pathlib import Path

from ruamel.yaml import YAML

from taskgaze.behaviours.walking.rules import WalkRules
from taskgaze.experiments.rewards.choices import BEHAVIOURS
from taskgaze.experiments.rewards.fit import Rewards
from taskgaze.experiments.rewards.study import Finding
from taskgaze.scenario import find_scenario
from taskgaze.settings import override, read_yaml

Rows = tuple[list[str], list[list[str]]]


def write_scenario(file: Path, rewards: Rewards, rules: WalkRules) -> None:
    """Write walk-paper with these rewards. A behaviour that the walks say nothing of is off."""
    tree = read_yaml(find_scenario("walk-paper"))
    tree["world"].update(rules.model_dump(exclude_defaults=True))
    changes = [f"{name}.importance={rewards.importances.get(name, 0):.4g}" for name in BEHAVIOURS]
    changes += [f"{name}.discount={value:.3g}" for name, value in rewards.discounts.items()]
    override(tree, (f"behaviours.{change}" for change in changes))
    writer = YAML(typ="safe", pure=True)
    writer.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    writer.dump({"version": 1, **tree}, file)


def rewards_table(findings: Sequence[Finding]) -> Rows:
    """Return headings, and a row for each task."""
    headings = [f"{name} {what}" for what in ("importance", "discount") for name in BEHAVIOURS]
    rows = []
    for each in findings:
        margins = each.held_out.margins if each.held_out else {}
        importances = {
            name: f"{value:.2f}" + (f" ± {margins[name]:.2f}" if margins else "")
            for name, value in each.rewards.importances.items()
        }
        discounts = {name: f"{value:.2f}" for name, value in each.rewards.discounts.items()}
        cells = [part.get(name, "–") for part in (importances, discounts) for name in BEHAVIOURS]
        rows.append([each.task or "all", str(each.walks), *cells])
    return ["task", "walks", *headings], rows


def errors_table(findings: Sequence[Finding]) -> Rows:
    """Return headings, and a row for each task that had people to hold out."""
    rows = [
        [each.task or "all", *(f"{v:.1f}" for v in (h.error_deg, h.straight_on_deg, h.gain_deg))]
        for each in findings
        if (h := each.held_out)
    ]
    return ["task", "held-out heading error, °", "walking straight on, °", "gain, °"], rows


def finding_as_json(finding: Finding) -> dict[str, object]:
    """Return one task's figures, as `--json` prints them."""
    held_out = finding.held_out
    return {
        "task": finding.task,
        "walks": finding.walks,
        "importances": finding.rewards.importances,
        "discounts": finding.rewards.discounts,
        "held_out": held_out
        and {
            "importance_margins": held_out.margins,
            "heading_error_deg": held_out.error_deg.as_json(),
            "straight_on_deg": held_out.straight_on_deg.as_json(),
            "gain_deg": held_out.gain_deg.as_json(),
        },
    }

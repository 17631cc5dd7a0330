"""Where walks come from: a user's table, the public archive, or a simulated walker."""

from collections.abc import Sequence
from pathlib import Path

from taskgaze.behaviours.walking.rules import WalkRules
from taskgaze.errors import InputError
from taskgaze.experiments.rewards.trail import Trial, simulate_trail
from taskgaze.experiments.rewards.vr_walking import read_vr_walking
from taskgaze.experiments.rewards.walks_csv import read_walks_csv
from taskgaze.scenario import Stream, load_scenario


def load_walks(
    source: str, assignments: Sequence[str] = (), seed: int = 0, episodes: int = 40
) -> tuple[list[Trial], WalkRules]:
    """Return the walks and the rules that value them. The other arguments are for a scenario."""
    path = Path(source)
    is_archive = path.suffix == ".xz" or (path / "trials.tar.xz").is_file()
    if is_archive or path.suffix.lower() in (".csv", ".tsv", ".txt"):
        if assignments:
            raise InputError(f"--set changes a simulated walker, and {source} holds recorded ones.")
        return (read_vr_walking if is_archive else read_walks_csv)(path), WalkRules()
    scenario = load_scenario(source, assignments)
    trials = [Trial(str(n), "", simulate_trail(scenario, seed, n)) for n in range(episodes)]
    return trials, WalkRules.of(scenario.context(seed, Stream.AGENT))

import random
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from benchmarks.arena import Arena, Kind, Robot, miss_share
from examples.gain_per_second import GainPerSecond
from examples.gauge import Gauge
from taskgaze.arbiters import ARBITERS
from taskgaze.experiments.checking import PlugInError, check_plug_ins
from tests.watching import EXPLORE, at, play, revisit

EXAMPLE = Path(__file__).parents[2] / "examples/boiler_room.yaml"
GAUGE = {"type": "examples.gauge:Gauge", "name": "gauge", "pan_deg": -90}


@pytest.mark.parametrize("arbiter", sorted(ARBITERS.targets))
def test_every_arbiter_passes_with_the_everyday_behaviours(arbiter):
    others = [EXPLORE, revisit(70, 4), {"type": "look_at"}]
    check_plug_ins(Arena([Kind(2), Kind(1, "cat", counted=False)], others=others).scenario(arbiter))


def test_the_examples_pass_and_work():
    check_plug_ins(EXAMPLE)
    watcher = Robot(Arena([Kind(1)], others=[GAUGE]), "examples.gain_per_second:GainPerSecond")
    frames = play(watcher, 30, lambda _: at(30))
    assert {gaze.winner for *_, gaze in frames} == {"person", "gauge"}
    assert max(gaze.bids["gauge"] for *_, gaze in frames) < 1


def test_lookahead_is_not_behind_with_a_behaviour_that_it_never_met():
    gauges = [{**GAUGE, "name": str(pan), "pan_deg": pan, "tilt_deg": pan / 3} for pan in (-90, 50)]
    arena = Arena([Kind(3)], others=gauges, tilt_limits_deg=(-30, 45))

    def lost(arbiter):
        frames = play(
            Robot(arena, arbiter), 60, lambda t: at(*(40 * np.sin(t / 3 + k) for k in (0, 2, 4)))
        )
        return np.mean([sum(gaze.bids.values()) for *_, gaze in frames])

    assert lost("lookahead") < lost("most-to-gain")
    assert miss_share(arena, "lookahead", 0) < 0.4


def broken_stakes(**changes):
    return {"stakes": lambda self, _: replace(Gauge.stakes(self, None), **changes)}


def broken_look(**changes):
    return {"choose": lambda self, *given: replace(GainPerSecond.choose(self, *given), **changes)}


@pytest.mark.parametrize(
    ("base", "methods", "message"),
    [
        (Gauge, broken_stakes(cost=lambda age: -age), "loss_per_s holds"),
        (Gauge, broken_stakes(cost=lambda age: age[0]), "loss_per_s has shape"),
        (Gauge, broken_stakes(means_rad=np.array([[-90.0, 0]])), "aims_rad holds"),
        (Gauge, broken_stakes(cost=lambda age: age * random.random()), "context.rng"),
        (Gauge, {"update": lambda _, seen, view: len(seen.detections)}, "TypeError.*line"),
        (GainPerSecond, broken_look(pan_rad=np.nan), "not finite"),
        (GainPerSecond, broken_look(winner="me"), "'me', is not a behaviour"),
        (GainPerSecond, broken_look(reason=""), "no reason"),
    ],
)
def test_a_fault_is_named_with_its_plug_in(monkeypatch, base, methods, message):
    broken = type("Broken", (base,), methods)
    monkeypatch.setattr(sys.modules[base.__module__], base.__name__, broken)
    culprit = "behaviour 'gauge'" if base is Gauge else "arbiter"
    with pytest.raises(PlugInError, match=f"The {culprit}.*{message}"):
        check_plug_ins(EXAMPLE)

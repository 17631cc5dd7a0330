from collections import Counter
from dataclasses import dataclass

import numpy as np
import pytest

from taskgaze.arbiters import ARBITERS, HeadModel
from taskgaze.plugins import Choice
from taskgaze.scenario import Stream, load_scenario

CONTEXT = load_scenario("walk", ["head.max_speed_deg_s=60"]).context(0, Stream.AGENT)


@dataclass
class Places:
    """Things that stand still, each with a pan and a steady loss."""

    losses_by_pan: dict

    @property
    def names(self):
        return [f"pan {pan_rad}" for pan_rad in self.losses_by_pan]

    def aims_rad(self, ahead_s):
        return np.array([(pan_rad, 0.0) for pan_rad in self.losses_by_pan])

    def loss_per_s(self, ahead_s):
        return np.tile(list(self.losses_by_pan.values()), (len(ahead_s), 1))

    def p_seen(self, views_rad, ahead_s):
        return CONTEXT.camera.lens.p_in_view(views_rad, self.aims_rad(ahead_s), 0.01)


STAKES = {"a": Places({0.0: 0.01}), "b": Places({1.0: 0.4}), "c": Places({-1.0: 0.3, 0.5: 0.2})}


def looks(name, stakes, stamps_s):
    arbiter = ARBITERS.configure(Choice(type=name)).build(CONTEXT)
    heads = (HeadModel(t, 0.0, 0.0, CONTEXT.camera.lens, CONTEXT.head) for t in stamps_s)
    return [arbiter.choose(stakes, head) for head in heads]


@pytest.mark.parametrize(
    ("name", "winners"),
    [("most-to-gain", "cccc"), ("round-robin", "abca"), ("fixed-priority", "bbbb")],
)
def test_each_rule_picks_its_winner(name, winners):
    assert "".join(look.winner for look in looks(name, STAKES, [0, 9, 18, 27])) == winners


def test_random_gives_each_an_equal_share():
    wins = Counter(look.winner for look in looks("random", STAKES, range(0, 9000, 10)))
    assert [wins[name] for name in STAKES] == pytest.approx([300] * 3, abs=50)


def test_the_winner_gets_the_view_that_takes_in_most_of_its_loss():
    [look] = looks("most-to-gain", {"c": Places({-1.0: 0.3, 0.5: 0.2, 0.6: 0.15})}, [0])
    assert look.pan_rad == 0.5
    assert "pan 0.5" in look.reason


def test_a_slow_head_is_left_to_arrive():
    far = {"b": STAKES["b"], "c": STAKES["c"]}
    assert [look.winner for look in looks("round-robin", far, [0.0, 0.5, 2.0])] == ["b", "b", "c"]

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest

from taskgaze.errors import InputError
from taskgaze.records import TaskEvidence
from taskgaze.tasks import chain
from taskgaze.tasks.graph import load_task
from taskgaze.tasks.learning import learn_net
from taskgaze.tasks.model import TaskModel
from taskgaze.tasks.net import Net
from tests.tasks.reference import Reference, observed
from tests.tasks.tea import NAMES, TEA, evidence, moments


@pytest.fixture(scope="module")
def net():
    rng = np.random.default_rng(0)
    orders = NAMES, ["bag", "pause", "boil", "pour", "stir"], ["pause", *NAMES]
    return learn_net(TEA, [moments(order, 8, rng, 0.1) for order in orders * 4])


def states(net, run):
    return list(map(TaskModel(net).step, run))


def test_filtering_and_the_hidden_objects_equal_pyagrum(net):
    run = evidence(
        ["bag", "pause", "pour", "boil", "stir", "pause"], 6, np.random.default_rng(1), 0.2
    )
    ours = list(map(TaskModel(net).update, run))
    assert np.abs(np.subtract(ours, [*Reference(net, 2).filter(observed(net, run))])).max() < 1e-9
    model, engine = TaskModel(net), Reference(net, 5).infer(observed(net, run[:5]))
    for each in run[:5]:
        model.update(each)
    for chances, node in zip(model.hidden_objects(), ("hand4", "gaze4"), strict=True):
        assert [*chances.values()] == pytest.approx(engine.posterior(node).toarray(), abs=1e-9)


@pytest.mark.parametrize("kept_cells", [2**22, 1])
def test_smoothing_equals_pyagrum_whole_or_in_blocks(net, monkeypatch, kept_cells):
    monkeypatch.setattr(chain, "_KEPT_CELLS", kept_cells)
    run = evidence(NAMES, 4, np.random.default_rng(2), 0.2)
    engine = Reference(net, len(run)).infer(observed(net, run))
    theirs = [engine.posterior(f"step{t}").toarray() for t in range(len(run))]
    assert np.abs(TaskModel(net).smooth(run) - theirs).max() < 1e-9


@pytest.mark.parametrize(
    "steps",
    [
        ["bag", "boil", "pour", "stir"],
        ["boil", *["pause"] * 30, "bag", "pour", "stir"],
        ["boil", "bag", "boil", "pour", "stir", "pour"],
        ["boil", "pour", "stir"],
        [*NAMES, "pause", *NAMES],
    ],
    ids=["in order", "a long pause", "repeats", "a skip", "twice over"],
)
@pytest.mark.parametrize("learned", [True, False])
def test_each_step_is_recognised_by_its_end(net, steps, learned):
    answers = states(net if learned else Net.assumed(TEA), evidence(steps))
    assert [state.step for state in answers[7::8]] == steps


def test_only_a_step_out_of_order_raises_an_alert(net):
    assert not any(state.alert for state in states(net, evidence(["bag", "boil", "pour", "stir"])))
    alerts = {state.alert for state in states(net, evidence(["boil", "pour"]))}
    assert alerts == {"", "'pour' began before 'bag'"}


def test_the_next_step_is_one_that_is_ready_and_none_follows_the_last(net):
    answers = states(net, evidence(NAMES))
    assert answers[6].next_steps["bag"] > 0.8
    assert answers[14].next_steps["pour"] > 0.8
    assert answers[9].next_objects["cup"] < 0.1 < 0.25 < answers[15].next_objects["cup"]
    assert sum(answers[-1].next_steps.values()) < 0.1


def test_with_no_evidence_the_belief_moves_on_with_time(net):
    run = [*evidence(["boil", "bag"]), TaskEvidence(stamp_s=11.0)]
    assert states(net, run)[-1].step == "pour"


def test_faster_evidence_is_no_surer(net):
    slow = evidence(["boil", "bag"])
    fast = [replace(each, stamp_s=each.stamp_s + n / 20) for each in slow for n in range(-9, 1)]
    assert 0.9 < states(net, fast)[-1].steps["bag"] <= states(net, slow)[-1].steps["bag"]


def test_late_evidence_is_ignored_and_a_restarted_clock_starts_afresh(net):
    model, run = TaskModel(net), evidence(NAMES)
    answers = list(map(model.step, run))
    assert model.step(run[-3]) == answers[-1]
    assert list(map(model.step, run)) == answers


def test_contrary_evidence_neither_underflows_nor_takes_memory(net):
    model, run = TaskModel(net), evidence(NAMES[::-1], 2)

    def play(first, count):
        for row in range(first, first + count):
            chances = model.update(replace(run[row % len(run)], stamp_s=row / 2))
        return chances

    play(0, 1000)
    tracemalloc.start()
    chances = play(1000, 20_000)
    held_bytes, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held_bytes < 20_000
    assert chances.min() > 0
    assert chances.sum() == pytest.approx(1)


def test_a_saved_net_gives_the_same_answers_and_fits_only_its_own_task(net, tmp_path):
    net.save(file := tmp_path / "tea.npz")
    assert states(Net.load(TEA, file), evidence(NAMES)) == states(net, evidence(NAMES))
    with pytest.raises(InputError, match="other steps"):
        Net.load(load_task("sandwich"), file)

import time
from dataclasses import replace

import pytest
from std_srvs.srv import Trigger

from taskgaze.recording.layout import unpack
from taskgaze.records import Gaze, Observation, TaskEvidence, TaskState
from taskgaze.ros.messages import message_class, to_message
from tests.ros.devices import robot
from tests.ros.rig import wait_for
from tests.tasks.tea import TEA_YAML, evidence


def test_the_node_follows_the_evidence_alerts_and_informs_the_controller(rig):
    (rig.folder / "tea.yaml").write_text(TEA_YAML)
    rig.write({**robot(), "task_model": {"task": "tea.yaml"}})
    states = rig.collect(message_class(TaskState), "task_state")
    gazes = rig.collect(message_class(Gaze), "gaze")
    observer = rig.node.create_publisher(message_class(TaskEvidence), "task_evidence", 1)
    camera = rig.node.create_publisher(message_class(Observation), "observation", 1)
    rig.repeat(lambda: camera.publish(to_message(Observation(stamp_s=time.time()))), 0.05)
    rig.start("task_model", "gaze_controller")
    assert rig.wait_until_says("task_model", "No evidence arrives") > 0

    def answer(seen):
        def answered():
            return (
                states
                and (state := unpack(TaskState, states[-1])).stamp_s == seen.stamp_s
                and state
            )

        return wait_for(answered, lambda: observer.publish(to_message(seen)))

    run = [replace(each, stamp_s=100 + each.stamp_s) for each in evidence(["boil", "pour"])]
    answers = list(map(answer, run))
    assert (answers[6].step, answers[6].alert) == ("boil", "")
    assert answers[6].next_steps["bag"] > 0.5
    assert answers[-2].alert == "'pour' began before 'bag'"
    wait_for(
        lambda: gazes and gazes[-1].recognised_step == "pour",
        lambda: observer.publish(to_message(run[-1])),
    )
    assert rig.call(Trigger, "restart_task").success
    assert answer(TaskEvidence(stamp_s=109.0)).steps["pour"] < 0.05


@pytest.mark.usefixtures("confined")
def test_the_sandwich_over_nodes_is_the_direct_run_and_replays(cli):
    run = ["run", "sandwich", "--seed", "2", "--set", "world.limit_s=6", "--out"]
    direct = cli.json(*run, "direct")
    assert direct["step_accuracy"] > 0.5
    over_ros = cli.json(*run, "ros", "--ros", "--record", "ros.mcap")
    assert over_ros == {**direct, "report": "ros/report.html"}
    cli.output("replay", "ros.mcap")

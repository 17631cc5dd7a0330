import rclpy
from rclpy.executors import SingleThreadedExecutor
from std_msgs.msg import Int32

from taskgaze.ros.backlog import subscribe_to_all
from tests.ros.rig import PATIENCE_S, wait_for


def test_one_turn_of_a_busy_node_takes_every_waiting_message_in_order(rig):
    busy, heard, executor = rclpy.create_node("busy"), [], SingleThreadedExecutor()
    topic = f"{rig.namespace}/counts"
    subscribe_to_all(busy, Int32, topic, lambda message: heard.append(message.data))
    publisher = busy.create_publisher(Int32, topic, 50)  # its own node's is delivered at once
    wait_for(publisher.get_subscription_count)
    for count in range(30):
        publisher.publish(Int32(data=count))
    executor.add_node(busy)
    while not heard:
        executor.spin_once(PATIENCE_S)
    busy.destroy_node()
    assert heard == list(range(30))

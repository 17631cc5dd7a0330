cmake_minimum_required(VERSION 3.21)
project(vision_msgs C CXX)
include(../../../ros_ws/src/taskgaze_msgs/interfaces.cmake)
ament_package()

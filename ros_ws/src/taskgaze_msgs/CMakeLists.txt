cmake_minimum_required(VERSION 3.21)
project(taskgaze_msgs C CXX)
include(interfaces.cmake)
ament_package()

cmake_minimum_required(VERSION 3.21)
project(taskgaze NONE)
find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)

# colcon reaches this file through a link in ros_ws/, and CMake would install links as links.
file(REAL_PATH CMakeLists.txt here)
cmake_path(GET here PARENT_PATH root)

ament_python_install_package(taskgaze PACKAGE_DIR ${root}/src/taskgaze)
install(DIRECTORY ${root}/config ${root}/sim DESTINATION ${PYTHON_INSTALL_DIR}/taskgaze/share)
install(DIRECTORY ${root}/config ${root}/launch DESTINATION share/taskgaze
  PATTERN __pycache__ EXCLUDE)

# An executable for each node in the table, for `ros2 run`, and the command line.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/src/taskgaze/ros/table.py)
execute_process(
  COMMAND ${Python3_EXECUTABLE} -B -c "from taskgaze.ros.table import NODES; print(*NODES, sep=';')"
  WORKING_DIRECTORY ${root}/src
  OUTPUT_VARIABLE nodes OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
function(install_script name folder module arguments)
  file(WRITE ${CMAKE_BINARY_DIR}/scripts/${name}
    "#!/usr/bin/env python3\nfrom ${module} import main\n\nmain(${arguments})\n")
  install(PROGRAMS ${CMAKE_BINARY_DIR}/scripts/${name} DESTINATION ${folder})
endfunction()
foreach(node IN LISTS nodes)
  install_script(${node} lib/taskgaze taskgaze.ros.__main__ "'${node}'")
endforeach()
install_script(taskgaze bin taskgaze.cli.main "")

ament_package()
install(FILES ${root}/package.xml DESTINATION share/taskgaze)  # over the link just installed

# Generates interfaces from msg/, srv/ and action/, against a ROS install or against ROS's wheels.
find_package(ament_cmake REQUIRED)
if(SKBUILD)
  set(ENV{AMENT_PREFIX_PATH} "${ament_cmake_DIR}/../../..")
endif()
find_package(rosidl_default_generators REQUIRED)
find_package(geometry_msgs REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
  msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES geometry_msgs std_msgs)

# The wheels export include folders that exist only where they were built.
get_directory_property(imported IMPORTED_TARGETS)
foreach(target IN LISTS imported)
  get_property(folders TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES)
  list(FILTER folders EXCLUDE REGEX "^/opt/python/")
  set_property(TARGET ${target} PROPERTY INTERFACE_INCLUDE_DIRECTORIES "${folders}")
endforeach()
ament_export_dependencies(rosidl_default_runtime)

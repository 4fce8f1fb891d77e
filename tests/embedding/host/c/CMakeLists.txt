# A project without C++ needs neither a C++ compiler nor Eigen.
cmake_minimum_required(VERSION 3.21)
project(c_host LANGUAGES C)

set(CMAKE_DISABLE_FIND_PACKAGE_Eigen3 ON)
find_package(shrom REQUIRED)
add_executable(c_host ${SOURCE})
target_link_libraries(c_host PRIVATE shrom::shrom m)

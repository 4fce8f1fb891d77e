# Someone else's project, which gets SHROM in one of three ways.
cmake_minimum_required(VERSION 3.21)
project(host LANGUAGES CXX)

if(SUBDIRECTORY)
  add_subdirectory(${SUBDIRECTORY} shrom)
elseif(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(shrom GIT_REPOSITORY ${REPOSITORY} GIT_TAG ${COMMIT})
  FetchContent_MakeAvailable(shrom)
else()
  find_package(shrom 0.1 REQUIRED)
endif()

add_executable(host host.cpp)
target_link_libraries(host PRIVATE shrom::shrom)

find_package(OpenMP COMPONENTS CXX)
if(OpenMP_FOUND)
  target_link_libraries(host PRIVATE OpenMP::OpenMP_CXX)
endif()

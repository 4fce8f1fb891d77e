add_custom_target(programs) # The commands, without the tests and the examples.

# Adds a program, or with STATIC a part that several share, from all sources in a folder and its rooms.
function(shrom_add_app target folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  if("STATIC" IN_LIST ARGN)
    add_library(${target} STATIC ${sources})
  else()
    add_executable(${target} ${sources})
    add_dependencies(programs ${target})
  endif()
  shrom_configure(${target})
  shrom_compile_together(${target})
  target_include_directories(${target} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC shrom::shrom)
endfunction()

shrom_add_app(shrom_jet jet STATIC)
add_subdirectory(formats)
shrom_add_app(shrom_cli cli STATIC)
target_link_libraries(shrom_cli PUBLIC shrom_formats)
add_subdirectory(report)

shrom_add_app(shrom_command commands)
target_link_libraries(shrom_command PRIVATE shrom_report shrom_cli shrom_jet)
set_target_properties(shrom_command PROPERTIES OUTPUT_NAME shrom)

# The rest only calls what the tests call too, and is slow to build and to run under the sanitizers.
if(CMAKE_BUILD_TYPE STREQUAL Sanitize)
  return()
endif()

shrom_add_app(shrom-bench bench)
target_link_libraries(shrom-bench PRIVATE shrom_shrom shrom_cli shrom_jet)

add_subdirectory(examples)
add_subdirectory(tutorial)

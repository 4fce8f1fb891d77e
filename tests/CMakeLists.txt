find_package(Catch2 QUIET)
if(NOT Catch2_FOUND)
  message(STATUS "Catch2 was not found, so the tests are left out")
  return()
endif()

add_library(shrom_test_main STATIC support/main.cpp)
shrom_configure(shrom_test_main)
target_link_libraries(shrom_test_main PUBLIC Catch2::Catch2 shrom::shrom)
target_include_directories(shrom_test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(shrom_test_main PUBLIC SHROM_TESTS_DIR="${CMAKE_CURRENT_SOURCE_DIR}")

# One program for each folder: bin/test-core, bin/test-geometry, ...
function(shrom_add_tests folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*_test.cpp)
  if(NOT sources)
    return()
  endif()
  add_executable(test-${folder} ${sources})
  shrom_configure(test-${folder})
  shrom_compile_together(test-${folder})
  target_compile_options(test-${folder} PRIVATE -O1) # Quick to compile; the library does the work.
  target_link_libraries(test-${folder} PRIVATE shrom_test_main ${ARGN})
  add_test(NAME ${folder} COMMAND test-${folder})
endfunction()

foreach(folder core autodiff nn knn geometry eval io shrom)
  shrom_add_tests(${folder})
endforeach()
if(TARGET shrom_formats)
  shrom_add_tests(formats shrom_formats)
  add_dependencies(test-formats shrom_command)
  target_compile_definitions(test-formats PRIVATE SHROM_COMMAND="$<TARGET_FILE:shrom_command>")
endif()

if(TARGET shrom_jet)
  shrom_add_tests(jet shrom_jet)
endif()

if(SHROM_BUILD_APPS AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(embedding)
endif()

# These belong to projects of their own. They are named here so that clang-tidy learns how to read them.
add_library(shrom_linted OBJECT EXCLUDE_FROM_ALL embedding/host/host.cpp fuzz/readers.cpp)
shrom_configure(shrom_linted)
target_link_libraries(shrom_linted PRIVATE shrom_test_main)

# Tests that run whole programs: the examples, the tutorial, the guides, an interrupted fit, and an installed copy.

add_test(NAME example-drops COMMAND shrom_command simulate --frames 600 -o drops.npz)
add_test(NAME example-model COMMAND shrom_command fit drops.npz --widths 32 --steps 300 --map-effort 0 -o drops.shrom)
set_tests_properties(example-drops example-model PROPERTIES FIXTURES_SETUP drops)
set_tests_properties(example-model PROPERTIES DEPENDS example-drops)

# Passes if the command prints what PATTERN matches.
function(shrom_add_example_test name pattern)
  add_test(NAME example-${name} COMMAND ${ARGN})
  set_tests_properties(example-${name} PROPERTIES PASS_REGULAR_EXPRESSION "${pattern}" FIXTURES_REQUIRED drops)
endfunction()

shrom_add_example_test(main-job "held-out shapes: 0\\.[89]" example-main-job drops.npz back.svg
                       "widths=32 steps=200 map-effort=0")
shrom_add_example_test(in-solver "mean IoU: 0\\.[7-9]" example-in-solver drops.shrom)
if(TARGET example-c)
  shrom_add_example_test(c "area 0\\.196. the drop reaches x = 0\\.84, and its decoded outline x = 0\\.84" example-c)
endif()
if(TARGET example-fortran)
  shrom_add_example_test(fortran "2 bodies, centroid \\(112\\.0, 45\\.0\\)" example-fortran drops.shrom)
endif()

# Each step checks its own claim.
get_directory_property(steps DIRECTORY ${PROJECT_SOURCE_DIR}/apps/tutorial DEFINITION steps)
foreach(step ${steps})
  add_test(NAME tutorial-${step} COMMAND tutorial-${step} ${step}.svg)
endforeach()

# The commands of docs/guides/. The film guide reads a video, and writes its overlays as PNG.
set(guides campaign collection embedding)
get_target_property(formats shrom_formats COMPILE_DEFINITIONS)
if("SHROM_WITH_VIDEO" IN_LIST formats AND "SHROM_WITH_PNG" IN_LIST formats)
  list(APPEND guides film)
endif()
foreach(guide ${guides})
  add_test(NAME guide-${guide} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/guides.sh ${guide} $<TARGET_FILE:shrom_command>
                                       $<TARGET_FILE:example-main-job>)
endforeach()

add_test(NAME long-fit COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/long_fit.sh $<TARGET_FILE:shrom_command>)

add_test(NAME installed COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/package.sh ${PROJECT_BINARY_DIR} installed)
set_tests_properties(installed PROPERTIES ENVIRONMENT "CXX=${CMAKE_CXX_COMPILER};Eigen3_DIR=${Eigen3_DIR}")

foreach(python python3 /usr/bin/python3)
  execute_process(COMMAND ${python} -c "import numpy" RESULT_VARIABLE status ERROR_QUIET)
  if(status EQUAL 0)
    shrom_add_example_test(python "comes back with depth 0\\.3" ${python}
                           ${PROJECT_SOURCE_DIR}/apps/examples/round_trip.py $<TARGET_FILE:shrom>)
    break()
  endif()
endforeach()

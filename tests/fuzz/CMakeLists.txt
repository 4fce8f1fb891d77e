# A project of its own, since all that it reaches must be compiled with Clang's sanitizers. See docs/formats.md.
cmake_minimum_required(VERSION 3.21)
project(shrom_fuzz LANGUAGES CXX)
find_package(Eigen3 REQUIRED NO_MODULE)

set(root ${PROJECT_SOURCE_DIR}/../..)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${root}/io/src/*.cpp ${root}/geometry/src/tracing/*.cpp
     ${root}/geometry/src/curve/*.cpp)
foreach(name cores option parallel random statistics)
  list(APPEND sources ${root}/core/src/${name}.cpp)
endforeach()

add_executable(fuzz-readers readers.cpp ${sources})
set_target_properties(fuzz-readers PROPERTIES CXX_STANDARD 20 UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
target_include_directories(fuzz-readers PRIVATE .. ${root}/core/include ${root}/geometry/include ${root}/io/include
                                                ${root}/geometry/src ${root}/io/src)
target_link_libraries(fuzz-readers PRIVATE Eigen3::Eigen)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
target_compile_options(fuzz-readers PRIVATE -O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS ${sanitizers})
target_link_options(fuzz-readers PRIVATE ${sanitizers})

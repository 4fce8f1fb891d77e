cmake_minimum_required(VERSION 3.21)
project(shrom VERSION 0.3.0 DESCRIPTION "A shape-similarity latent space for closed outlines" LANGUAGES CXX)

option(SHROM_BUILD_APPS "Build the commands and examples" ${PROJECT_IS_TOP_LEVEL})
option(SHROM_BUILD_TESTS "Build the tests, if Catch2 is found" ${PROJECT_IS_TOP_LEVEL})
option(SHROM_OPENMP "Use all cores through OpenMP" ON)
option(SHROM_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  # -DCMAKE_BUILD_TYPE=Sanitize: assertions, and the address and undefined-behaviour sanitizers. The checks that are
  # left out would guard every member access in Eigen's templates, which is slow to compile.
  set(CMAKE_CXX_FLAGS_SANITIZE "-O1 -g1 -fsanitize=address,undefined -fno-sanitize=null,alignment,vptr,object-size \
-fno-sanitize-recover=all -DSHROM_SANITIZED")
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
endif()

include(GNUInstallDirs)
include(cmake/Targets.cmake)

find_package(Eigen3 REQUIRED NO_MODULE)
if(SHROM_OPENMP)
  find_package(OpenMP REQUIRED COMPONENTS CXX)
endif()

# Shared, and exporting its own symbols alone: Eigen's allocator depends on the compiler's flags, so the library's
# copy of Eigen must never be merged with a host's.
add_library(shrom SHARED)
add_library(shrom::shrom ALIAS shrom)
target_compile_features(shrom PUBLIC $<BUILD_INTERFACE:cxx_std_20>) # Once installed, cmake/shrom-config.cmake decides.
target_link_libraries(shrom PUBLIC $<BUILD_INTERFACE:Eigen3::Eigen>)
set_target_properties(shrom PROPERTIES VERSION ${PROJECT_VERSION}
                                       SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
if(NOT APPLE)
  target_link_options(shrom PRIVATE LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map
                                    LINKER:-Bsymbolic-functions)
endif()

foreach(module core autodiff nn knn geometry eval io shrom)
  shrom_add_module(${module})
endforeach()
shrom_add_kernels()
target_compile_definitions(shrom_shrom PRIVATE SHROM_VERSION="${PROJECT_VERSION}")
if(SHROM_OPENMP)
  set_source_files_properties(core/src/cores.cpp core/src/parallel.cpp PROPERTIES COMPILE_FLAGS "${OpenMP_CXX_FLAGS}"
                              SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON)
  target_link_libraries(shrom PRIVATE OpenMP::OpenMP_CXX)
endif()

if(SHROM_BUILD_APPS)
  add_subdirectory(apps)
endif()
include(cmake/Install.cmake)
if(SHROM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

# Read by find_package(shrom). A project in C or Fortran alone uses <shrom/shrom.h>, and needs no Eigen.
include(CMakeFindDependencyMacro)
include(${CMAKE_CURRENT_LIST_DIR}/shrom-targets.cmake)

if(CMAKE_CXX_COMPILER_LOADED)
  find_dependency(Eigen3 NO_MODULE)
  set_target_properties(shrom::shrom PROPERTIES INTERFACE_LINK_LIBRARIES Eigen3::Eigen
                                                INTERFACE_COMPILE_FEATURES cxx_std_20)
endif()

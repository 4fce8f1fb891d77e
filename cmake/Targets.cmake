# The project's own compiler settings. None of them reaches a program that links shrom::shrom.
function(shrom_configure target)
  target_compile_features(${target} PRIVATE cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
  target_compile_definitions(${target} PRIVATE EIGEN_DONT_PARALLELIZE)
  # GCC 12 finds overlaps that are not there when strings are joined (its bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-sign-compare -Wno-missing-field-initializers
                                           $<$<BOOL:${SHROM_WERROR}>:-Werror>)
  # A host's -ffast-math would remove every check for NaN.
  target_compile_options(${target} PRIVATE $<$<NOT:$<BOOL:${PROJECT_IS_TOP_LEVEL}>>:-fno-fast-math> -fno-math-errno)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    target_compile_options(${target} PRIVATE -O2) # Inside a host that chose no build type.
  endif()
endfunction()

# Compiles a target as a few large units, so that Eigen is parsed once for each of them and not once a file.
function(shrom_compile_together target)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
endfunction()

# Adds a small program of one source file, which leaves the work to the library and so is compiled for speed of building.
function(shrom_add_small_program target source)
  add_executable(${target} ${source})
  shrom_configure(${target})
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE shrom::shrom ${ARGN})
endfunction()

# Adds one layer to the library: public headers in MODULE/include, and sources and private headers in MODULE/src.
# The library does not export what private headers declare. A test or benchmark that needs it links shrom_MODULE.
function(shrom_add_module module)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${module}/src/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/core/src/kernels/") # Compiled once for each instruction set, below.
  target_include_directories(shrom PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/${module}/include>)
  install(DIRECTORY ${module}/include/ TYPE INCLUDE)
  add_library(shrom_${module} OBJECT ${sources})
  shrom_configure(shrom_${module})
  shrom_compile_together(shrom_${module})
  set_target_properties(shrom_${module} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_options(shrom_${module} PRIVATE $<$<NOT:$<PLATFORM_ID:Darwin>>:-fno-semantic-interposition>)
  target_include_directories(shrom_${module} PRIVATE $<TARGET_PROPERTY:shrom,INTERFACE_INCLUDE_DIRECTORIES>)
  target_include_directories(shrom_${module} PUBLIC ${module}/src)
  # GCC objects when a public class keeps its state in a private one.
  target_compile_options(shrom_${module} PUBLIC $<$<CXX_COMPILER_ID:GNU>:-Wno-attributes>)
  target_link_libraries(shrom_${module} PRIVATE Eigen3::Eigen)
  target_sources(shrom PRIVATE $<TARGET_OBJECTS:shrom_${module}>)
endfunction()

# Compiles the one kernel source for an instruction set with vectors of BYTES bytes and REGISTERS registers.
function(shrom_add_kernel_variant name bytes registers)
  add_library(shrom_kernels_${name} OBJECT core/src/kernels/variant.cpp)
  shrom_configure(shrom_kernels_${name})
  set_target_properties(shrom_kernels_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
  target_include_directories(shrom_kernels_${name} PRIVATE core/include)
  target_compile_definitions(shrom_kernels_${name} PRIVATE SHROM_VARIANT=${name} SHROM_VECTOR_BYTES=${bytes}
                                                           SHROM_VECTOR_REGISTERS=${registers})
  target_compile_options(shrom_kernels_${name} PRIVATE -O3 -ffp-contract=fast -fno-trapping-math ${ARGN})
  target_sources(shrom PRIVATE $<TARGET_OBJECTS:shrom_kernels_${name}>)
endfunction()

function(shrom_add_kernels)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64|ARM64)$")
    shrom_add_kernel_variant(neon 16 32)
  else()
    shrom_add_kernel_variant(baseline 16 16)
  endif()
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|amd64|AMD64)$")
    shrom_add_kernel_variant(avx2 32 16 -mavx2 -mfma)
    set(avx512 -mavx512f -mavx512dq -mavx512vl -mfma -mprefer-vector-width=512)
    shrom_add_kernel_variant(avx512 64 32 ${avx512})
    shrom_add_kernel_variant(avx512vnni 64 32 ${avx512} -mavx512vnni)
  endif()
endfunction()

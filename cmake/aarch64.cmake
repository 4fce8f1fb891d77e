# Cross-compiles for 64-bit Arm Linux. Eigen and Catch2 2 are headers alone, so the build machine's copies serve.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_CXX_COMPILER aarch64-linux-gnu-g++)
set(SHROM_OPTIONAL_FORMATS OFF CACHE BOOL "The build machine's image libraries are of no use")

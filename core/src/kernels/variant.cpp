// One table of kernels. The build compiles this file once for each instruction set, named by SHROM_VARIANT.

#include "bytes.hpp"
#include "distances.hpp"
#include "elementwise.hpp"
#include "gemm.hpp"
#include "outlines.hpp"
#include "warp.hpp"

#define SHROM_QUOTE(name) #name
#define SHROM_NAME(name) SHROM_QUOTE(name)

namespace shrom::core {

template <class T>
static constexpr KernelsOf<T> table() {
  return {gemm<T>,
          transpose<T, false>,
          transpose<T, true>,
          dot<T>,
          squared_distance<T>,
          add_scaled<T>,
          add_elementwise_product<T>,
          multiply_by<T>,
          rectify<T>,
          silu<T>,
          compare_outlines<T>};
}

extern const Kernels SHROM_VARIANT;
const Kernels SHROM_VARIANT{SHROM_NAME(SHROM_VARIANT),
                            table<float>(),
                            table<double>(),
                            adam,
                            scan_leaf,
                            scan_bytes,
                            meet_shell,
                            power_distance,
                            warp_band,
                            burn};

}  // namespace shrom::core

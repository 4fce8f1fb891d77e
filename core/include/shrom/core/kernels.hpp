#pragma once

// The inner loops, compiled once for each instruction set and chosen at run time. No Eigen here: its inline
// functions would be compiled with other flags, and the linker could pick those for a CPU that cannot run them.

#include <shrom/core/index.hpp>

#include <cstdint>

namespace shrom::core {

/// Padded rows hold a multiple of this many elements: whole vectors on every instruction set.
inline constexpr Index row_padding = 16;

/// The factors of A B. A is m x depth with any strides, so it may be a transpose. B is depth x n with padded rows.
template <class T>
struct Factors {
  const T* a;             ///< The first element of A.
  Index a_row_stride;     ///< Elements from one row of A to the next.
  Index a_column_stride;  ///< Elements from one column of A to the next.
  const T* b;             ///< The first element of B.
  Index b_stride;         ///< Elements from one row of B to the next.
  Index depth;            ///< The columns of A, which are as many as the rows of B.
};

/// C = start + the sum of `count` products. Each element is summed in one fixed order, whatever m and n are.
template <class T>
struct Gemm {
  const Factors<T>* factors;  ///< One pair for each product.
  Index count;                ///< The number of products.
  Index m;                    ///< The rows of C.
  Index n;                    ///< The columns of C: a multiple of row_padding.
  const T* start;             ///< Null for zero, C itself to accumulate, or one row with stride 0 for a bias.
  Index start_stride;         ///< Elements from one row of `start` to the next.
  T* c;                       ///< The first element of C.
  Index c_stride;             ///< Elements from one row of C to the next.
};

/// Zeroes each element with probability threshold / 2^32, and scales the others.
struct DropoutMask {
  std::uint32_t key = 0;        ///< Picks the pattern: the same key drops the same elements.
  std::uint32_t threshold = 0;  ///< An element is dropped if its 32-bit hash is below this. 0 drops none.
};

/// m = beta1 m + (1 - beta1) g; v = beta2 v + (1 - beta2) g^2;
/// w = keep w - (momentum_rate m + gradient_rate g) / (sqrt(v v_scale) + epsilon).
struct AdamStep {
  float beta1;          ///< The share of m, the running mean of the gradient, that a step keeps.
  float beta2;          ///< The share of v, the running mean of the squared gradient, that a step keeps.
  float momentum_rate;  ///< The learning rate that applies to m.
  float gradient_rate;  ///< The learning rate that applies to the present gradient.
  float v_scale;        ///< Corrects v for having started at zero.
  float epsilon;        ///< Keeps the denominator above zero.
  float keep;           ///< The share of each weight that weight decay leaves.
};

/// The points in one leaf of a search tree. A leaf stores coordinate 0 of all its points, then coordinate 1, ...
inline constexpr Index leaf_size = 32;

/// One query's progress through a leaf.
struct LeafQuery {
  const float* point;        ///< The query's coordinates, in the order of the leaf's.
  float* sums;               ///< leaf_size running sums of |difference|^p.
  float limit;               ///< The query is done with the leaf once no point's lower bound is within this.
  int index;                 ///< The caller's number for the query, which a scan carries along.
  std::uint32_t within = 0;  ///< Set by a scan: one bit for each point whose bound is within the limit.
};

/// Adds coordinates [begin, end) to each query's sums. Coordinate `tail` holds the norm of all later ones, and
/// completes the lower bound.
struct LeafScan {
  const float* leaf;                ///< leaf_size values for each coordinate.
  Index begin;                      ///< The first coordinate to add.
  Index end;                        ///< One past the last.
  Index tail;                       ///< The coordinate that holds the norm of all later ones.
  float p;                          ///< The exponent of the Minkowski distance.
  const float* upcoming = nullptr;  ///< Memory that the next scan will read, to be fetched during this one.
};

/// For p = 2, a scan can also read coordinates that are rounded to signed bytes, four in the place of each float. These
/// follow its `tail`, in this order.
enum ByteExtra {
  byte_scale = 1,  ///< What a byte of 1 stands for.
  byte_square,     ///< The sum of the squares of what the bytes stand for.
  byte_offset,     ///< 128 times the sum of the bytes.
  byte_extras      ///< The number of values: the three above, and the tail.
};

/// The points whose distance from some centre is between `low` and `high`.
struct LeafShell {
  float low;   ///< The inner radius.
  float high;  ///< The outer radius.
  float p;     ///< The exponent of the Minkowski distance.
};

/// The steps that a warp is made of: so many samples of one curve against so many of the other.
inline constexpr int warp_steps[][2] = {{1, 1}, {2, 3}, {3, 2}, {1, 2}, {2, 1}, {1, 3}, {3, 1}};

/// The dynamic programme that warps one sequence of plane vectors onto another, within a band about the diagonal.
/// Entry (i, c) of a table stands for i samples of `a` matched with i + c of `b`. Tables have `width` columns, a
/// multiple of row_padding, and as many again as row_padding on either side; pointers are to column 0 of row 0.
struct WarpBand {
  const float* a;         ///< `rows` vectors, interleaved.
  const float* bx;        ///< The x components of b: rows + width of them.
  const float* by;        ///< The y components of b.
  Index rows;             ///< The samples of a.
  Index width;            ///< The columns of the band.
  float* products;        ///< Scratch: rows -2 to rows - 1, all finite.
  float* scores;          ///< Rows -2 to rows: the best inner product. Rows up to 0 and the margins are the caller's.
  std::int32_t* choices;  ///< Rows 1 to rows: the step that arrives there.
};

/// The outline loss of docs/method.md and its derivative, for rows of 2N steps and then any gap fractions.
template <class T>
struct OutlinePairs {
  const T* predicted;  ///< Column j stands for factors[j] times itself, plus offsets[j].
  const T* factors;    ///< One for each column.
  const T* offsets;    ///< One for each column.
  T* truth;            ///< Replaced by the derivative of each row's loss by `predicted`.
  Index rows;          ///< The number of pairs.
  Index columns;       ///< 2N, and N more if there are gap fractions.
  Index stride;        ///< Of `predicted` and `truth`, whose rows are padded.
  Index points;        ///< N.
  T slide;             ///< The weight of the squared error along the outline, beside 1 for that across it.
  T steps;             ///< The weight of the squared errors of the steps.
  T gaps;              ///< The weight of the squared errors of the gap fractions.
  T* losses;           ///< One a row, row_padding apart.
  T* scratch;          ///< 3 row_padding stride numbers, on a cache line.
};

/// The kernels that exist for both float and double.
template <class T>
struct KernelsOf {
  /// Matrix products, as Gemm describes them.
  void (*gemm)(const Gemm<T>&);
  /// to(j, i) = from(i, j). The rows of both are padded, and only zeros are written to the padding of `to`.
  void (*transpose)(const T* from, Index from_stride, Index rows, Index columns, T* to, Index to_stride);
  /// The same, added to `to`.
  void (*add_transposed)(const T* from, Index from_stride, Index rows, Index columns, T* to, Index to_stride);
  /// The sum of x y.
  T (*dot)(const T* x, const T* y, Index n);
  /// The sum of (x - y)^2.
  T (*squared_distance)(const T* x, const T* y, Index n);
  /// y += a x.
  void (*add_scaled)(T a, const T* x, T* y, Index n);
  /// z += x y, element by element.
  void (*add_elementwise_product)(const T* x, const T* y, T* z, Index n);
  /// y *= x, element by element.
  void (*multiply_by)(const T* x, T* y, Index n);
  /// Replaces x by dropout(f(x)), and writes the derivative. f is x for positive x and `leak` x otherwise.
  void (*rectify)(T* x, T leak, DropoutMask, T* slope, Index n);
  /// The same for f = x / (1 + exp(-x)).
  void (*silu)(T* x, DropoutMask, T* slope, Index n);
  /// The outline loss and its derivative.
  void (*compare_outlines)(const OutlinePairs<T>&);
};

/// All kernels of one instruction set.
struct Kernels {
  const char* name;       ///< Of the instruction set, such as "avx2".
  KernelsOf<float> f32;   ///< In single precision.
  KernelsOf<double> f64;  ///< In double precision.
  /// Replaces the gradient by the new weights.
  void (*adam)(const AdamStep&, const float* weights, float* m, float* v, float* gradient, Index n);
  /// Moves the queries that are not done to the front, and returns their number.
  Index (*scan_leaf)(const LeafScan&, LeafQuery* queries, Index count);
  /// The same on bytes. Null where the instruction set makes that no faster.
  Index (*scan_bytes)(const LeafScan&, LeafQuery* queries, Index count);
  /// Bit i says whether ball i of leaf_size meets the shell. `sums` are the p-th powers of their distances from its
  /// centre.
  std::uint32_t (*meet_shell)(const LeafShell&, const float* sums, const float* radii);
  /// The sum of |x - y|^p, in double.
  double (*power_distance)(const float* x, const float* y, Index n, double p);
  /// Fills the tables of a WarpBand.
  void (*warp_band)(const WarpBand&);
  /// Runs `rounds` rounds of independent multiply-adds from registers, and returns the number of operations.
  double (*burn)(Index rounds);
};

/// The variant in use: the widest that this CPU runs, unless use_kernels chose another.
[[nodiscard]] const Kernels& kernels();

/// The variants that this CPU runs, narrowest first; null past the last.
[[nodiscard]] const Kernels* kernel_variant(Index i);

/// Switches the whole process to a variant. For tests and benchmarks.
void use_kernels(const Kernels& variant);

template <class T>
[[nodiscard]] const KernelsOf<T>& kernels_of() {
  if constexpr (sizeof(T) == sizeof(float)) {
    return kernels().f32;
  } else {
    return kernels().f64;
  }
}

}  // namespace shrom::core

#pragma once

#include <shrom/core/execution.hpp>
#include <shrom/core/option.hpp>
#include <shrom/geometry/outline.hpp>
#include <shrom/io/file_guard.hpp>

#include <optional>

namespace shrom::io {

enum class FieldKind : std::uint8_t { fraction, level_set };

/// The grid of a .npy file, and what its cells hold. docs/exporting.md describes each option.
struct FieldOptions {
  FieldKind kind = FieldKind::fraction;
  bool revolved = false;  ///< Makes a fraction that of the cell's volume about the shapes' axis, and not of its area.
  /// NX and NY, or one number: so many square cells along the longer side. Empty means 256 of those.
  std::vector<Index> cells;
  /// The grid's outer edges. Without it, they lie round all shapes with a margin, and stop at walls.
  std::optional<geometry::Box> box;
};

struct WriteOptions {
  FieldOptions field;
  /// May be null. It learns of each numbered file before any is written. The path itself is the caller's to tell.
  FileGuard* guard = nullptr;
  Execution execution;
};

/// The options by name, bound to `options`.
[[nodiscard]] std::vector<Option> options_of(WriteOptions& options);

/// Where the cells of a written field lie.
struct FieldLayout {
  geometry::Box box;  ///< The outer edges.
  Index nx = 0;
  Index ny = 0;
};

/// What write_shapes made.
struct WrittenShapes {
  std::vector<std::filesystem::path> files;
  std::optional<FieldLayout> field;  ///< Of a .npy file, which does not store it.
};

}  // namespace shrom::io

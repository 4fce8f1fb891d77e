#pragma once

// What every function of the C interface does at the boundary: check arguments, convert them, and catch exceptions.
// The functions themselves are defined in namespace shrom, which makes no difference to one with C linkage.

#include <shrom/geometry/facets.hpp>
#include <shrom/geometry/rasterising.hpp>
#include <shrom/io/columns.hpp>
#include <shrom/model.hpp>
#include <shrom/shrom.h>

// NOLINTBEGIN(readability-identifier-naming)
struct shrom_shapes : shrom::Shapes {};
struct shrom_model : shrom::Model {};
struct shrom_table : shrom::io::Columns {};
struct shrom_workspace : shrom::Workspace {
  shrom::Shape traced;
  double pixel_size = 0.0;
  shrom::geometry::Domain domain;
  shrom::geometry::FacetChainer chain;
  shrom::geometry::Rasteriser rasteriser;
  std::vector<shrom::geometry::Line> grid_walls;
};
// NOLINTEND(readability-identifier-naming)

#pragma GCC visibility push(hidden)
namespace shrom {

/// Keeps the message for shrom_message(), and returns the status.
shrom_status fail_with(shrom_status status, std::string_view message);

/// Runs `work`, and turns whatever it throws into a status and a message.
template <class Work>
shrom_status guarded(const Work& work) {
  try {
    work();
    return SHROM_OK;
  } catch (const InputError& error) {
    return fail_with(SHROM_BAD_INPUT, error.what());
  } catch (const Cancelled& error) {
    return fail_with(SHROM_CANCELLED, error.what());
  } catch (const std::bad_alloc&) {
    return fail_with(SHROM_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail_with(SHROM_FAILED, error.what());
  }
}

/// The pointer, which must not be null.
template <class T>
T* needed(T* pointer, const char* name) {
  require(pointer != nullptr, "the argument '", name, "' is null");
  return pointer;
}

/// An array that may be null only if it is empty.
template <class T>
std::span<T> needed(T* pointer, Index count, const char* name) {
  require(count >= 0, "the argument '", name, "' is given a negative length");
  return {count > 0 ? needed(pointer, name) : pointer, static_cast<std::size_t>(count)};
}

template <class T>
auto needed_rows(const T* pointer, Index rows, Index columns, const char* name) {
  require(rows >= 0 && rows <= geometry::max_points * 100, "a count of ", rows, " is out of range");
  return Eigen::Map<const MatrixOf<T>>(needed(pointer, rows * columns, name).data(), rows, columns);
}

/// Gives the caller a new handle on what `make` returns.
template <class Handle, class Make>
shrom_status hand_out(Handle** handle, const Make& make) {
  return guarded([&] {
    Handle*& place = *needed(handle, "for the result");
    place = new Handle{make()};
  });
}

/// The defaults, changed by "name=value" pairs. `settings` may be null.
template <class Options>
Options parsed(const char* settings) {
  Options options;
  if (settings != nullptr) set_options(options_of(options), settings);
  return options;
}

[[nodiscard]] ShapeView from_c(const shrom_shape* given);
[[nodiscard]] shrom_shape to_c(ShapeView shape);
[[nodiscard]] Pose from_c(const shrom_pose& pose);
[[nodiscard]] shrom_pose to_c(const Pose& pose);
/// Also begins a new list of this thread's notices.
[[nodiscard]] Execution from_c(const shrom_execution* given);

}  // namespace shrom
#pragma GCC visibility pop

#pragma once

#include <shrom/io/shapes_file.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"

using Names = std::vector<std::string>;

/// The shapes in a file of that name and content.
inline shrom::geometry::Shapes shapes_in(const std::string& name, const std::string& content,
                                         const shrom::io::ReadOptions& options = {}) {
  const ScratchFolder folder;
  return shrom::io::read_shapes(folder.write(name, content), options);
}

inline std::vector<double> areas_of(const shrom::geometry::Shapes& shapes) {
  std::vector<double> areas(shapes.size());
  for (shrom::Index i = 0; i < shapes.size(); ++i) areas[i] = area(shapes[i]);
  return areas;
}

/// Options that gather the notices in `notices`, a line each.
inline shrom::io::ReadOptions noting(std::string& notices) {
  return {.execution = {.notice = [&notices](const shrom::Notice& notice) { notices += notice.message + '\n'; }}};
}

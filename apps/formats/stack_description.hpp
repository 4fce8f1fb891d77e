#pragma once

#include <shrom/core/index.hpp>

#include <string_view>

namespace shrom::formats {

/// What the pages of a TIFF are, as ImageJ, OME or tifffile describes them in the first page's text.
struct StackDescription {
  Index times = 1;
  Index channels = 1;
  Index slices = 1;
  bool is_whole = true;  ///< Whether all pages are to be in this one file.

  /// `page_values` is the number of samples in one page.
  StackDescription(std::string_view text, Index page_values);

  /// Throws InputError unless the pages are one series of times.
  void check_is_film() const;
};

}  // namespace shrom::formats

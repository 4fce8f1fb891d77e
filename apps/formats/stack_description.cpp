#include "stack_description.hpp"

#include <shrom/core/error.hpp>
#include <shrom/core/option.hpp>
#include <shrom/io/text.hpp>

namespace shrom::formats {
namespace {

/// What stands between the key and the next of the `ends`. Empty if the key is absent.
std::string_view value_after(std::string_view text, std::string_view key, std::string_view ends) {
  const std::size_t at = text.find(key);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + key.size());
  return text.substr(0, text.find_first_of(ends));
}

Index count_in(std::string_view word) {
  constexpr Index most = 1'000'000'000;
  return std::clamp<Index>(io::parse_plain_integer(io::trim(word)).value_or(1), 1, most);
}

}  // namespace

StackDescription::StackDescription(std::string_view text, Index page_values) {
  if (text.starts_with("ImageJ=")) {
    const auto count = [&](std::string_view key) { return count_in(value_after(text, key, "\n")); };
    channels = count("\nchannels=");
    // ImageJ calls the pages of any plain stack slices. They are depths only beside times, or with a distance.
    if (count("\nframes=") > 1 || text.find("\nspacing=") != std::string_view::npos) slices = count("\nslices=");
    times = std::max<Index>(1, count("\nimages=") / (channels * slices));
  } else if (text.find("<OME") != std::string_view::npos) {
    const auto count = [&](std::string_view key) { return count_in(value_after(text, key, "\"")); };
    channels = std::max<Index>(1, count("SizeC=\"") / count("SamplesPerPixel=\""));
    slices = count("SizeZ=\"");
    times = count("SizeT=\"");
    is_whole = text.find("FileName=") == std::string_view::npos;
  } else if (text.starts_with('{')) {
    const std::vector<std::string_view> extents = split(value_after(text, "\"shape\": [", "]"), ',');
    const std::string_view axes = value_after(text, "\"axes\": \"", "\"");
    // The last extents are those of one page.
    Index leading = std::ssize(extents);
    for (double values = 1; leading > 0 && values < static_cast<double>(page_values);)
      values *= static_cast<double>(count_in(extents[--leading]));
    for (Index k = 0; k < leading; ++k) {
      const char axis = k < std::ssize(axes) ? axes[k] : 'Q';
      Index& count = axis == 'Z' ? slices : axis == 'C' || times > 1 ? channels : times;
      count = std::max(count, count_in(extents[k]));
    }
  }
}

void StackDescription::check_is_film() const {
  if (channels == 1 && slices == 1) return;
  refuse("it is a hyperstack of ", times > 1 ? text(times, " times of ") : "",
         slices > 1 ? text(slices, " slices") : "", slices > 1 && channels > 1 ? " in " : "",
         channels > 1 ? text(channels, " channels") : "", ", so its pages are not one series of times; pick one ",
         channels > 1 ? "channel" : "slice",
         " and save that, in Fiji with Image > Duplicate or in Python with tifffile.imwrite(new, "
         "tifffile.imread(old)[:, 0])");
}

}  // namespace shrom::formats

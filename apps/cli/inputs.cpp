#include "inputs.hpp"

#include "formats/formats.hpp"

namespace shrom::cli {
namespace {

// These options have no default to show: without them, the value is worked out from each file.

Option optional_number(std::string name, std::optional<double>& value, Range range, std::string help) {
  return {std::move(name), "X", std::move(help), {}, [&value, range](std::string_view word) {
            value = parse_number(word, range);
          }};
}

template <class Enum>
Option optional_choice(std::string name, std::optional<Enum>& value, const char* choices, std::string help) {
  return {std::move(name), choices, std::move(help), {}, [&value, choices](std::string_view word) {
            value = static_cast<Enum>(parse_choice(word, choices));
          }};
}

/// One of the `signs`, given as itself or by its name among the `choices`.
Option sign_option(std::string name, char& value, const char* choices, std::string_view signs, std::string help) {
  return {std::move(name), choices, std::move(help), {}, [&value, choices, signs](std::string_view word) {
            value = word.size() == 1 && signs.find(word) != std::string_view::npos ? word[0]
                                                                                   : signs[parse_choice(word, choices)];
          }};
}

geometry::Box parse_crop(std::string_view word) {
  std::vector<double> v;
  for (const std::string_view part : split(word, ',')) v.push_back(parse_number(part, {.low = 0}));
  require(v.size() == 4 && v[2] >= 1 && v[3] >= 1, "it needs left, top, width and height, as in 200,0,800,600");
  return {{v[0], v[1]}, {v[0] + v[2], v[1] + v[3]}};
}

/// FILE, or NAME=FILE.
io::SideFile parse_side_file(std::string_view word) {
  const std::size_t equals = word.find('=');
  std::error_code absent;
  if (equals == std::string_view::npos || std::filesystem::exists(word, absent)) return {.path = word};
  return {.path = word.substr(equals + 1), .name = std::string(word.substr(0, equals))};
}

std::filesystem::path overlay_path(const std::filesystem::path& folder, std::string name) {
  std::ranges::replace(name, '/', '+');
  std::ranges::replace(name, ':', '@');
  return folder / name.append(io::overlay_suffix);
}

Option separator_option(io::TableOptions& format) {
  return sign_option("separator", format.separator, "comma|semicolon|tab|space|bar", ",;\t |",
                     "between the cells of a table");
}

Option decimal_option(io::TableOptions& format) {
  return sign_option("decimal", format.decimal, "point|comma", ".,", "the decimal mark");
}

}  // namespace

OptionGroup table_options(io::TableOptions& format) {
  return {"Reading", {separator_option(format), decimal_option(format)}};
}

OptionGroup Inputs::options() {
  geometry::TraceOptions& tracing = options_.tracing;
  const auto add_table = [this](std::string_view word) { options_.tables.push_back(parse_side_file(word)); };
  const auto set_columns = [this](std::string_view list) {
    options_.columns.clear();
    for (const std::string_view name : split(list, ',')) options_.columns.emplace_back(io::trim(name));
  };
  return {
      "Reading (see docs/importing.md)",
      {{"table",
        "[NAME=]FILE",
        "labels, times or parameters: a table, or one value a line; may be repeated",
        {},
        add_table},
       option("pattern", options_.pattern, "TEXT", "take them from file and folder names, as in 'run-{V1}_*/t{time}'"),
       option("skip-broken", options_.skip_broken, "name the files that cannot be read, and go on without them"),
       option("split-bodies", options_.split_bodies, "make each body a shape of its own"),
       option("fill-holes", options_.fill_holes, "fill every hole; glare and pinholes always are"),
       option("tracks", options_.tracks, "in label images, a label is one sequence through all pages and files"),
       optional_number("pixel-size", options_.pixel_size, {1e-30, 1e30},
                       "coordinates are in pixels of this size; multiply them by it"),
       optional_number("frame-rate", options_.frame_rate, {1e-30, 1e30},
                       "times are frame numbers; divide them by this"),
       {"columns", "NAME,...", "the columns of a table of points, as in shape,body,x,y", {}, set_columns},
       separator_option(options_.text),
       decimal_option(options_.text),
       optional_choice("image-kind", tracing.kind, "frame|mask|labels|field", "what images show"),
       optional_choice("polarity", tracing.polarity, "dark|bright",
                       "bodies are darker, or brighter, than what is around them"),
       optional_number("level", tracing.level, {},
                       "the edge: a part of a frame's background [0.6], or a value of a mask or field"),
       {"crop",
        "X,Y,W,H",
        "trace only these pixels",
        {},
        [&](std::string_view word) { tracing.crop = parse_crop(word); }},
       optional_number("min-area", tracing.min_area, {.low = 0},
                       "leave out traced bodies of fewer square pixels [30 in frames]"),
       optional_number("sharpness", tracing.sharpness, {0, 1},
                       "leave out bodies whose edge rises less a pixel [0.06 of the contrast]"),
       optional_choice("border", tracing.border, "keep|drop",
                       "all bodies at an image's border [drop those that it cuts; in a film, keep]"),
       option("overlay", overlay_, "FOLDER",
              "write each image there, with kept bodies in green, others in red, apparatus in blue")}};
}

geometry::Shapes Inputs::read(Call& call, std::span<const std::filesystem::path> paths) {
  for (const io::SideFile& side : options_.tables) call.will_read(side.path);
  options_.guard = &call.guard();
  options_.decoders = formats::decoders();
  options_.execution = call.execution();
  options_.notice = [&](const std::string& line) { call.notice(line); };
  if (!overlay_.empty()) {
    io::make_folder(overlay_);
    options_.traced = [this, &call](const std::string& name, const geometry::Image& image,
                                    const geometry::Tracing& tracing) {
      const std::filesystem::path path = overlay_path(overlay_, name);
      // A command may read one file twice, as rows and as columns.
      if (!call.guard().is_output(path)) call.will_write(path);
      formats::write_overlay(path, image, tracing);
    };
  }
  return io::read_shapes(paths, options_);
}

}  // namespace shrom::cli

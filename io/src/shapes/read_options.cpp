#include <shrom/io/read_options.hpp>

namespace shrom::io {
namespace {

// These options have no default to show: without them, the value is worked out from each file.

Option optional_number(std::string name, std::optional<double>& value, Range range, std::string help) {
  return {std::move(name), "X", std::move(help), {}, [&value, range](std::string_view word) {
            value = shrom::parse_number(word, range);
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
  for (const std::string_view part : split(word, ',')) v.push_back(shrom::parse_number(part, {.low = 0}));
  require(v.size() == 4 && v[2] >= 1 && v[3] >= 1, "it needs left, top, width and height, as in 200,0,800,600");
  return {{v[0], v[1]}, {v[0] + v[2], v[1] + v[3]}};
}

geometry::Box parse_field_box(std::string_view word) {
  std::vector<double> v;
  for (const std::string_view part : split(word, ',')) v.push_back(shrom::parse_number(part));
  require(v.size() == 4 && v[0] < v[2] && v[1] < v[3],
          "it needs the least x and y and then the greatest, as in 0,0,8,4");
  return {{v[0], v[1]}, {v[2], v[3]}};
}

/// FILE, or NAME=FILE.
SideFile parse_side_file(std::string_view word) {
  const std::size_t equals = word.find('=');
  std::error_code absent;
  if (equals == std::string_view::npos || std::filesystem::exists(word, absent)) return {.path = word};
  return {.path = word.substr(equals + 1), .name = std::string(word.substr(0, equals))};
}

Option separator_option(TableOptions& format) {
  return sign_option("separator", format.separator, "comma|semicolon|tab|space|bar", ",;\t |",
                     "between the cells of a table");
}

Option decimal_option(TableOptions& format) {
  return sign_option("decimal", format.decimal, "point|comma", ".,", "the decimal mark");
}

}  // namespace

std::vector<Option> options_of(TableOptions& options) { return {separator_option(options), decimal_option(options)}; }

std::vector<Option> options_of(ReadOptions& options) {
  geometry::TraceOptions& tracing = options.tracing;
  const auto add_table = [&options](std::string_view word) { options.tables.push_back(parse_side_file(word)); };
  const auto set_columns = [&options](std::string_view list) {
    options.columns.clear();
    for (const std::string_view name : split(list, ',')) options.columns.emplace_back(trim(name));
  };
  std::vector<Option> all{
      {"table",
       "[NAME=]FILE",
       "labels, times or parameters: a table, or one value a line; may be repeated",
       {},
       add_table},
      option("pattern", options.pattern, "TEXT", "take them from file and folder names, as in 'run-{V1}_*/t{time}'"),
      {"where",
       "CONDITION",
       "keep the shapes with label=a,b or 'time<=3', also with != < > >=; may be repeated",
       {},
       [&options](std::string_view word) { options.where.emplace_back(word); }},
      option("skip-broken", options.skip_broken, "name the files that cannot be read, and go on without them"),
      option("split-bodies", options.split_bodies, "make each body a shape of its own"),
      option("fill-holes", options.fill_holes, "fill every hole; glare and pinholes always are"),
      option("tracks", options.tracks, "in label images, a label is one sequence through all pages and files"),
      optional_number("pixel-size", options.pixel_size, {1e-30, 1e30},
                      "coordinates are in pixels of this size; multiply them by it"),
      optional_number("frame-rate", options.frame_rate, {1e-30, 1e30}, "times are frame numbers; divide them by this"),
      {"columns", "NAME,...", "the columns of a table of points, as in shape,body,x,y", {}, set_columns},
      separator_option(options.text),
      decimal_option(options.text),
      optional_choice("image-kind", tracing.kind, "frame|mask|labels|field", "what images show"),
      optional_choice("polarity", tracing.polarity, "dark|bright",
                      "bodies are darker, or brighter, than what is around them"),
      optional_number("level", tracing.level, {},
                      "the edge: a part of a frame's background [0.6], or a value of a mask or field"),
      {"crop",
       "X,Y,W,H",
       "trace only these pixels",
       {},
       [&tracing](std::string_view word) { tracing.crop = parse_crop(word); }},
      optional_number("min-area", tracing.min_area, {.low = 0},
                      "leave out traced bodies of fewer square pixels [30 in frames]"),
      optional_number("sharpness", tracing.sharpness, {0, 1},
                      "leave out bodies whose edge rises less a pixel [0.06 of the contrast]"),
      optional_choice("border", tracing.border, "keep|drop",
                      "all bodies at an image's border [drop those that it cuts; in a film, keep]"),
      {"field-box",
       "X0,Y0,X1,Y1",
       "the outer edges of a field's grid, in place of the numbers of its cells",
       {},
       [&options](std::string_view word) { options.field_box = parse_field_box(word); }}};
  std::ranges::copy(options_of(options.domain), std::back_inserter(all));
  return all;
}

}  // namespace shrom::io

#include <shrom/core/parallel.hpp>
#include <shrom/geometry/nesting.hpp>
#include <shrom/io/attribute_columns.hpp>
#include <shrom/io/shapes_file.hpp>

#include "shapes/attributes.hpp"
#include "shapes/folders/input_list.hpp"
#include "shapes/folders/name_pattern.hpp"
#include "shapes/folders/name_times.hpp"
#include "shapes/formats.hpp"
#include "shapes/images/folder_films.hpp"
#include "shapes/placing.hpp"
#include "shapes/side_files.hpp"

#include <algorithm>
#include <unordered_set>

namespace shrom::io {
namespace {

void check_points(const Shapes& shapes) {
  if (shapes.size() == 0) no_shapes("it holds no shapes");
  for (Index i = 0; i < shapes.size(); ++i) {
    const geometry::OutlineView points = shapes[i].all_points();
    if (std::ssize(points) > geometry::max_points) {
      refuse("shape ", shapes.name(i), " has ", points.size(), " points, and the limit is ", geometry::max_points);
    }
    const auto bad = std::ranges::find_if(points, [](const Point& p) { return !std::isfinite(p.x() + p.y()); });
    if (bad == points.end()) continue;
    refuse("shape ", shapes.name(i), ": point ", bad - points.begin(), " is (", bad->x(), ", ", bad->y(),
           "); coordinates must be finite");
  }
}

/// What came of reading one file.
struct Outcome {
  Shapes shapes;
  std::vector<std::string> name_values;  // What the pattern found.
  std::string problem;                   // With the file's name. Empty if all went well.
  bool broken = false;
};

Outcome read_one(Reading& file, const std::optional<NamePattern>& pattern) {
  const auto failure = [&](const InputError& error, bool broken) {
    const std::string place = file.path.string() + ": ";
    const std::string_view cause = error.what();
    return Outcome{.problem = text(cause.starts_with(place) ? "" : place, cause), .broken = broken};
  };
  try {
    Outcome outcome{.shapes = read_any_format(file)};
    check_points(outcome.shapes);
    place_shapes(outcome.shapes, file);
    if (pattern) outcome.name_values = pattern->match(file.path);
    return outcome;
  } catch (const NoShapes& error) {
    return failure(error, file.alone);
  } catch (const InputError& error) {
    return failure(error, true);
  }
}

/// A file of facets that gives no outline is broken, if files whose names differ only in their digits do give one.
void mark_lost_frames(std::span<const Reading> files, std::span<Outcome> outcomes) {
  const auto series = [&](std::size_t i) {
    std::string name = files[i].path.filename().string();
    std::erase_if(name, [](unsigned char letter) { return std::isdigit(letter) != 0 || letter == '.'; });
    return name;
  };
  std::unordered_set<std::string> read;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i].has_facets && outcomes[i].problem.empty()) read.insert(series(i));
  }
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i].has_facets && !outcomes[i].problem.empty() && read.contains(series(i))) outcomes[i].broken = true;
  }
}

/// The files that were passed over, but for those that lie beside a file of the same stem that was read.
Index count_strangers(std::span<const Reading> files, std::span<const Outcome> outcomes) {
  const auto stem = [&](std::size_t i) { return (files[i].path.parent_path() / stem_of(files[i].path)).string(); };
  std::vector<std::string> unread;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!outcomes[i].problem.empty() && !outcomes[i].broken) unread.push_back(stem(i));
  }
  std::unordered_set<std::string> read;
  for (std::size_t i = 0; i < files.size() && !unread.empty(); ++i) {
    if (outcomes[i].problem.empty()) read.insert(stem(i));
  }
  return std::ranges::count_if(unread, [&](const std::string& name) { return !read.contains(name); });
}

/// Throws if files are broken and may not be skipped, or if nothing was read. Else tells of what was left out.
void report_problems(std::span<const Reading> files, std::span<const Outcome> outcomes, const ReadOptions& options) {
  constexpr Index most_listed = 20;
  constexpr Index few_strangers = 5;  // A read-me, a log and some tables.
  std::vector<std::string> broken;
  std::vector<std::string> passed_over;
  std::map<std::string, Index> tally;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!outcomes[i].problem.empty()) (outcomes[i].broken ? broken : passed_over).push_back(outcomes[i].problem);
    for (const auto& [what, count] : files[i].tally) tally[what] += count;
  }
  const auto listed = [&](const std::vector<std::string>& problems) {
    std::string list;
    for (Index i = 0; i < std::min(std::ssize(problems), most_listed); ++i) list += text("\n  ", problems[i]);
    return std::ssize(problems) > most_listed ? text(list, "\n  and ", problems.size() - most_listed, " more") : list;
  };
  if (files.size() == 1 && !broken.empty()) refuse(broken[0]);
  require(broken.size() + passed_over.size() < files.size(), "no file holds shapes that can be read:", listed(broken),
          listed(passed_over));
  require(broken.empty() || options.skip_broken, broken.size(), " of ", files.size(),
          " files cannot be read; option `skip-broken` leaves them out:", listed(broken));
  const Index strangers = count_strangers(files, outcomes);
  require(options.skip_broken || strangers <= std::max(few_strangers, std::ssize(files) / 2),
          "most files hold no shapes: ", strangers, " of ", files.size(),
          ". To read the rest, name those files, or give option `skip-broken`:", listed(passed_over));
  const Execution& execution = options.execution;
  for (const std::string& problem : broken) execution.tell({"skipped", text("skipped ", problem)});
  if (!passed_over.empty())
    execution.tell(
        {"passed-over", text("passed over, as holding no shapes:", listed(passed_over)), std::ssize(passed_over)});
  for (const auto& [what, count] : tally) execution.tell({"reading", text(what, ": ", count), count});
}

/// Makes a file's ids and sequences differ from those of other files.
void qualify(Shapes& shapes, const std::string& file, bool keep_ids) {
  if (!keep_ids) {
    std::vector<std::string> ids(shapes.size(), file);
    if (shapes.size() > 1 || !shapes.id.empty()) {
      for (Index i = 0; i < shapes.size(); ++i) ids[i].append(":") += shapes.name(i);
    }
    shapes.id = std::move(ids);
  }
  // A file that spans several times is a recording of its own.
  if (std::ranges::adjacent_find(shapes.time, std::not_equal_to()) == shapes.time.end()) return;
  shapes.sequence.resize(shapes.size());
  for (std::string& sequence : shapes.sequence) sequence = sequence.empty() ? file : text(file, ":", sequence);
}

/// The shapes of all files that were read.
Shapes combine(std::span<const Reading> files, std::vector<Outcome> outcomes,
               const std::optional<NamePattern>& pattern) {
  std::vector<std::string> ids;
  bool all_named = true;
  const auto read = std::ranges::count(outcomes, "", &Outcome::problem);
  for (const Outcome& outcome : outcomes) {
    if (read > 1) ids.insert(ids.end(), outcome.shapes.id.begin(), outcome.shapes.id.end());
    all_named &= std::ssize(outcome.shapes.id) == outcome.shapes.size();
  }
  const bool keep_ids = all_named && all_distinct(ids);

  std::vector<Shapes> parts;
  std::vector<std::vector<std::string>> name_columns(pattern ? pattern->names().size() : 0);
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!outcomes[i].problem.empty()) continue;
    Shapes& part = parts.emplace_back(std::move(outcomes[i].shapes));
    if (read > 1 || (part.size() == 1 && extension_of(files[i].path) != ".npz")) qualify(part, files[i].name, keep_ids);
    for (std::size_t c = 0; c < name_columns.size(); ++c) {
      name_columns[c].insert(name_columns[c].end(), part.size(), outcomes[i].name_values[c]);
    }
  }
  Shapes shapes = join(std::move(parts));
  if (pattern) set_attributes(shapes, pattern->names(), std::move(name_columns), {.point = true, .comma = false});
  return shapes;
}

/// Gives the files of solvers the times in their names, and puts those of each folder in order of time.
void take_times_from_names(std::span<Reading> files, std::span<Outcome> outcomes) {
  std::map<std::filesystem::path, std::vector<std::size_t>> folders;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (files[i].has_facets && outcomes[i].problem.empty()) folders[files[i].path.parent_path()].push_back(i);
  }
  for (const auto& [folder, members] : folders) {
    std::vector<std::filesystem::path> paths;
    for (const std::size_t i : members) paths.push_back(files[i].path);
    const std::vector<std::optional<double>> times = times_in_names(paths);
    std::multimap<double, std::pair<Reading, Outcome>> by_time;
    for (std::size_t k = 0; k < members.size(); ++k) {
      Outcome& outcome = outcomes[members[k]];
      if (times[k]) outcome.shapes.time = {*times[k]};
      // Files that the caller has named keep their order.
      const double rank = files[members[0]].in_folder ? times[k].value_or(HUGE_VAL) : 0.0;
      by_time.emplace(rank, std::pair(std::move(files[members[k]]), std::move(outcome)));
    }
    auto place = members.begin();
    for (auto& [time, entry] : by_time) {
      files[*place] = std::move(entry.first);
      outcomes[*place++] = std::move(entry.second);
    }
  }
}

/// Gives frame numbers to what has no times: to each file in turn within its folder, or else to each shape.
void number_frames(std::span<const Reading> files, std::span<Outcome> outcomes) {
  std::map<std::filesystem::path, double> numbers;
  for (std::size_t i = 0; i < files.size(); ++i) {
    Shapes& shapes = outcomes[i].shapes;
    if (!outcomes[i].problem.empty() && !outcomes[i].broken) continue;  // A broken frame leaves a gap.
    const double number = numbers[files[i].path.parent_path()]++;
    if (!shapes.time.empty()) continue;
    shapes.time.assign(shapes.size(), number);
    if (!files[i].alone) continue;
    for (const std::vector<Index>& sequence : shapes.sequences()) {
      for (std::size_t k = 0; k < sequence.size(); ++k) shapes.time[sequence[k]] = static_cast<double>(k);
    }
  }
}

void apply_frame_rate(Shapes& shapes, double rate) {
  for (Index i = 0; i < shapes.size(); ++i) {
    double& time = shapes.time[i];
    if (std::abs(time - std::round(time)) > 0)
      refuse(shapes.place(i), ": its time ", time, " is no frame number, so a frame rate does not apply");
    time /= rate;
  }
}

void keep_where(Shapes& shapes, const ReadOptions& options) {
  const std::vector<Index> rows = shapes_where(shapes, options.where);
  options.execution.tell(
      {"selected",
       text(shapes.heading(), rows.size(), " of ", shapes.size(), " shapes have ", joined(options.where, " and ")),
       std::ssize(rows)});
  shapes = shapes.select_named(rows);
}

}  // namespace

Shapes read_shapes(const std::filesystem::path& path, const ReadOptions& options) {
  return read_shapes({&path, 1}, options);
}

Shapes read_shapes(std::span<const std::filesystem::path> paths, const ReadOptions& options) {
  const double pixel_size = options.pixel_size.value_or(1);
  require(pixel_size > 0 && std::isfinite(pixel_size), "the pixel size must be positive, and it is ", pixel_size);
  const double rate = options.frame_rate.value_or(1);
  require(rate > 0 && std::isfinite(rate), "the frame rate must be positive, and it is ", rate);
  std::optional<NamePattern> pattern;
  if (!options.pattern.empty()) pattern.emplace(options.pattern);
  std::vector<Reading> files = list_inputs(paths, options);
  files[0].alone = files.size() == 1;
  find_films(files, options);
  std::vector<Outcome> outcomes(files.size());
  core::parallel_blocks(std::ssize(files), 1, options.execution, "reading",
                        [&](Index i, Index /*end*/) { outcomes[i] = read_one(files[i], pattern); });
  mark_lost_frames(files, outcomes);
  report_problems(files, outcomes, options);

  if (!pattern || !find_column(pattern->names(), "time")) take_times_from_names(files, outcomes);
  if (options.frame_rate) number_frames(files, outcomes);
  Shapes shapes = combine(files, std::move(outcomes), pattern);
  for (const SideFile& side : options.tables) add_side_file(shapes, side, options);
  if (paths.size() == 1) shapes.source = paths[0].string();
  if (options.frame_rate) apply_frame_rate(shapes, *options.frame_rate);
  if (!options.where.empty()) keep_where(shapes, options);
  if (options.fill_holes) shapes.change_outlines([](geometry::ShapeView shape) { return fill_holes(shape); });
  if (options.split_bodies) shapes = split_bodies(shapes);
  return shapes;
}

}  // namespace shrom::io

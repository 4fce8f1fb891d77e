#include "shapes/images/folder_films.hpp"

#include <shrom/core/parallel.hpp>

namespace shrom::io {
namespace {

using geometry::FilmSurvey;

/// Ends the decoding of a file that turns out to be a stack.
struct SecondPage {};

/// Nothing if the file is no single image, or is broken. That is reported when it is read.
std::optional<geometry::Image> only_page(const Reading& file) {
  std::optional<geometry::Image> page;
  try {
    if (const std::optional<Pages> pages = pages_of(file); pages && !pages->is_video) {
      pages->decode([&](const geometry::Image& image) {
        if (page) throw SecondPage();
        page = image;
      });
    }
  } catch (const SecondPage&) {
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
  return page;
}

/// Shows the survey `count` of the files, evenly chosen.
FilmSurvey survey_files(std::span<Reading* const> files, Index count, const Execution& execution) {
  constexpr Index at_once = 8;
  FilmSurvey survey;
  for (Index first = 0; first < count; first += at_once) {
    execution.report("watching", first, count);
    std::vector<std::optional<geometry::Image>> pages(std::min(at_once, count - first));
    core::parallel_for(std::ssize(pages), execution.threads, [&](Index k) {
      pages[k] = only_page(*files[(first + k) * (std::ssize(files) - 1) / (count - 1)]);
    });
    for (const std::optional<geometry::Image>& page : pages) {
      if (page) survey.add(*page);
    }
    if (survey.frames() == 0) break;
  }
  return survey;
}

std::shared_ptr<const geometry::FilmTracer> tracer_for(std::span<Reading* const> files, const ReadOptions& options) {
  const auto from = [&](Index count) {
    return std::make_shared<const geometry::FilmTracer>(survey_files(files, count, options.execution),
                                                        tracing_options(options));
  };
  const Index all = std::ssize(files);
  const auto tracer = from(std::min(all, FilmSurvey::most_samples));
  return tracer->is_still() && all > FilmSurvey::most_samples ? from(all) : tracer;  // The event may be short.
}

}  // namespace

void find_films(std::span<Reading> files, const ReadOptions& options) {
  std::map<std::pair<std::filesystem::path, std::string>, std::vector<Reading*>> groups;
  for (Reading& file : files) groups[{file.path.parent_path(), extension_of(file.path)}].push_back(&file);
  for (const auto& entry : groups) {
    const auto& group = entry.second;
    if (group.size() < 2) continue;
    const auto tracer = with_place([&] { return group[0]->path.string(); }, [&] { return tracer_for(group, options); });
    for (Reading* file : group) file->film = tracer;
  }
}

}  // namespace shrom::io

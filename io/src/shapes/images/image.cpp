#include <shrom/core/parallel.hpp>

#include "shapes/formats.hpp"

#include <algorithm>

namespace shrom::io {
namespace {

using geometry::TracedBody;
using geometry::Verdict;

void count_bodies(const geometry::Tracing& tracing, Reading& reading) {
  constexpr std::array kinds{"camera frames, each by itself", "masks", "label images", "fields"};
  const char* const kind = tracing.apparatus ? "camera frames of one scene, without what never changes in them"
                                             : kinds[static_cast<int>(tracing.kind)];
  ++reading.tally[text("images traced as ", kind, " (see option `image-kind` and option `overlay`)")];
  for (const TracedBody& body : tracing.bodies) {
    if (body.verdict == Verdict::apparatus) ++reading.tally["letters, and slivers on the apparatus, left out"];
    if (body.verdict == Verdict::small) ++reading.tally["specks left out (see option `min-area`)"];
    if (body.verdict == Verdict::blurred) ++reading.tally["blurred bodies left out (see option `sharpness`)"];
    if (body.verdict == Verdict::at_border) {
      ++reading.tally[tracing.apparatus || tracing.kind == geometry::ImageKind::labels
                          ? "bodies left out at the border (see option `border`)"
                          : "in an image by itself, a drop on a nozzle or floor cannot be told apart from it, so both "
                            "may be among the bodies left out at the border (see option `border`)"];
    }
    if (body.verdict == Verdict::kept && !body.holes.empty())
      ++reading.tally["bodies that keep their holes (see option `fill-holes`)"];
    if (body.verdict == Verdict::kept && body.touches_border) {
      ++reading.tally["bodies that touch the border and were closed along it (see option `border`)"];
    }
  }
  if (std::ranges::count(tracing.bodies, Verdict::kept, &TracedBody::verdict) == 0) {
    ++reading.tally["images without a body (option `overlay` shows what was traced)"];
  }
}

/// Whether a label stands for the same object from page to page: most then lie where they lay before.
bool labels_are_tracks(const Shapes& shapes, std::span<const float> labels) {
  std::map<float, geometry::Box> latest;
  Index steps = 0;
  Index stays = 0;
  for (Index i = 0; i < shapes.size(); ++i) {
    const geometry::Box box = geometry::bounds(shapes[i].all_points());
    const auto [entry, is_new] = latest.try_emplace(labels[i], box);
    steps += is_new ? 0 : 1;
    stays += !is_new && entry->second.squared_distance(box) <= box.size().squaredNorm() / 4 ? 1 : 0;
    entry->second = box;
  }
  return steps > 0 && stays >= 0.9 * steps;
}

std::string label_text(float label) { return number_text(std::round(1000.0 * label) / 1000); }

/// Names the shapes by page and label, as far as the file has several of them.
void name_objects(Shapes& shapes, std::span<const float> labels, bool paged, bool tracked) {
  std::vector<Index> objects;
  for (Index i = 0; i < shapes.size(); ++i) {
    shapes.id.push_back(text(paged ? text(shapes.time[i], ":") : "", label_text(labels[i])));
    if (shapes[i].bodies() > 0) objects.push_back(i);
  }
  if (tracked || labels_are_tracks(shapes, labels))
    std::ranges::transform(labels, std::back_inserter(shapes.sequence), label_text);
  shapes = shapes.select(objects);
}

/// Puts the page into the message of an error, unless it is the first.
template <class Work>
auto with_page(Index page, const Work& work) {
  return page == 0 ? work() : with_place([&] { return text("page ", page); }, work);
}

/// Surveys the pages, and then traces a few at a time in parallel. Hands the results over in order.
void trace_pages(const Pages& pages, Reading& reading, const std::function<void(const geometry::Tracing&)>& use) {
  const ReadOptions& options = *reading.options;
  const Execution execution = reading.alone ? options.execution : Execution{options.execution.threads};
  geometry::FilmSurvey survey;
  pages.decode([&](const geometry::Image& image) {
    // The length is not known yet, so the bar fills ever more slowly.
    execution.report("watching", survey.frames(), survey.frames() + 1000);
    if (survey.frames() == 0) reading.has_cells = image.minCoeff() >= 0;
    survey.add(image);
  });
  const Index total = survey.frames();
  const auto film = total == 1 && reading.film ? reading.film
                                               : std::make_shared<const geometry::FilmTracer>(
                                                     survey, tracing_options(options), pages.is_video);
  Index done = 0;
  const auto trace = [&](const geometry::Image& image, Index page) {
    geometry::Tracing tracing = with_page(page, [&] { return (*film)(image); });
    if (options.traced) options.traced(page == 0 ? reading.name : text(reading.name, ":", page), image, tracing);
    return tracing;
  };
  if (total == 1) return use(trace(*survey.samples()[0], 0));
  survey = {};
  std::vector<geometry::Image> waiting(16);
  std::vector<geometry::Tracing> tracings(waiting.size());
  Index count = 0;
  const auto trace_waiting = [&] {
    core::parallel_for(count, options.execution.threads, [&](Index i) { tracings[i] = trace(waiting[i], done + i); });
    for (Index i = 0; i < count; ++i) use(tracings[i]);
    done += std::exchange(count, 0);
  };
  pages.decode([&](const geometry::Image& image) {
    execution.report("tracing", done, total);
    waiting[count++] = image;
    if (count == std::ssize(waiting) || count * image.size() >= Index{1} << 25) trace_waiting();
  });
  trace_waiting();
}

}  // namespace

geometry::TraceOptions tracing_options(const ReadOptions& options) {
  geometry::TraceOptions tracing = options.tracing;
  if (!tracing.border && (options.domain.has_lines() || options.field_box)) tracing.border = geometry::Border::keep;
  return tracing;
}

Shapes read_image_shapes(const Pages& images, Reading& reading) {
  Shapes shapes;
  std::vector<float> labels;
  bool has_labels = false;
  Index pages = 0;
  trace_pages(images, reading, [&](const geometry::Tracing& tracing) {
    count_bodies(tracing, reading);
    has_labels |= tracing.kind == geometry::ImageKind::labels;
    shapes.frame_bounds = tracing.bounds;

    std::map<float, geometry::Shape> objects;
    for (const TracedBody& body : tracing.bodies) {
      if (body.verdict != Verdict::kept) continue;
      objects[body.label].add_body(body.outline, body.contact);
      for (const geometry::Outline& hole : body.holes) objects[body.label].add_body(hole);
    }
    if (objects.empty()) objects.try_emplace(0);  // An empty frame keeps its place.
    for (const auto& [label, object] : objects) {
      shapes.add(object);
      shapes.time.push_back(static_cast<double>(pages));
      labels.push_back(label);
    }
    ++pages;
  });
  shapes.pixel_size = 1;
  if (has_labels) name_objects(shapes, labels, pages > 1, reading.options->tracks);
  if (pages == 1) shapes.time.clear();
  return shapes;
}

}  // namespace shrom::io

#include "formats.hpp"

#include <algorithm>

namespace shrom::io {
namespace {

using geometry::TracedBody;
using geometry::Verdict;

void count_bodies(const geometry::Tracing& tracing, Reading& reading) {
  for (const TracedBody& body : tracing.bodies) {
    if (body.verdict == Verdict::small) ++reading.tally["specks left out (see --min-area)"];
    if (body.verdict == Verdict::blurred) ++reading.tally["blurred bodies left out (see --sharpness)"];
    if (body.verdict == Verdict::at_border) ++reading.tally["bodies left out at the border (see --border)"];
    if (body.verdict == Verdict::kept && body.touches_border) {
      ++reading.tally["bodies that touch the border and were closed along it (see --border)"];
    }
  }
  if (std::ranges::count(tracing.bodies, Verdict::kept, &TracedBody::verdict) == 0) {
    ++reading.tally["images without a body (--overlay shows what was traced)"];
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

}  // namespace

Shapes read_image_shapes(const std::function<void(const PageSink&)>& decode, Reading& reading) {
  const ReadOptions& options = *reading.options;
  Shapes shapes;
  std::vector<float> labels;
  bool has_labels = false;
  Index pages = 0;
  decode([&](const geometry::Image& image) {
    const geometry::Tracing tracing = pages == 0 ? trace_image(image, options.tracing)
                                                 : with_place([&] { return text("page ", pages); },
                                                              [&] { return trace_image(image, options.tracing); });
    if (options.traced) options.traced(pages == 0 ? reading.name : text(reading.name, ":", pages), image, tracing);
    count_bodies(tracing, reading);
    has_labels |= tracing.kind == geometry::ImageKind::labels;
    shapes.frame_bounds = tracing.bounds;

    std::map<float, geometry::Shape> objects;
    for (const TracedBody& body : tracing.bodies) {
      if (body.verdict == Verdict::kept) objects[body.label].add_body(body.outline);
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

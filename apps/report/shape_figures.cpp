#include "shape_figures.hpp"

#include <shrom/geometry/overlap.hpp>
#include <shrom/io/svg.hpp>

#include "atlas.hpp"
#include "cli/command.hpp"

#include <iomanip>

namespace shrom::report {
namespace {

std::vector<double> times_of(const Shapes& shapes, std::span<const Index> sequence) {
  std::vector<double> times;
  for (const Index i : sequence)
    times.push_back(shapes.time.empty() ? static_cast<double>(times.size()) : shapes.time[i]);
  return times;
}

/// The position of the nearest of the ascending times.
Index nearest_time(std::span<const double> times, double time) {
  const Index after = std::min(std::ranges::lower_bound(times, time) - times.begin(), std::ssize(times) - 1);
  return after > 0 && time - times[after - 1] < times[after] - time ? after - 1 : after;
}

/// With digits enough to tell apart times that are a thousandth of the film apart.
std::string time_label(const Film& film, Index frame) {
  const std::string& unit = film.frames.time_unit;
  const std::vector<double>& times = film.frames.time;
  const double digits = 4 + std::log10(std::abs(times[frame]) / (times.back() - times.front()));
  return text("t = ", std::setprecision(static_cast<int>(std::fmin(std::fmax(digits, 4), 15))), times[frame],
              unit.empty() ? "" : " ", unit);
}

/// The frames of the films at one time.
struct StripMoment {
  std::vector<Index> frames;
  Point origin;  // The first film's centroid, which the strip follows.
  Box box;       // Of all the frames, about that.
};

std::vector<StripMoment> strip_moments(std::span<const Film> films, const StripOptions& options) {
  const std::vector<double>& times = films[0].frames.time;
  const double from = options.from.value_or(times.front());
  const double to = options.to.value_or(times.back());
  require(from <= to && from <= times.back() && to >= times.front(), "there is no frame from ", from, " to ", to,
          "; the film runs from ", times.front(), " to ", times.back());
  std::vector<StripMoment> moments;
  for (Index k = 0; k < options.frames; ++k) {
    const Index frame = nearest_time(times, std::lerp(from, to, k / std::max(1.0, options.frames - 1.0)));
    if (!moments.empty() && moments.back().frames[0] == frame) continue;
    StripMoment& moment = moments.emplace_back();
    moment.origin = centroid(films[0].frames[frame]);
    for (const Film& film : films) {
      const Index own = moment.frames.emplace_back(nearest_time(film.frames.time, times[frame]));
      require(std::abs(film.frames.time[own] - times[frame]) <= 0.005 * (times.back() - times.front()), film.name,
              " has no frame at time ", times[frame], ", where ", films[0].name, " has one");
      const Box box = box_of(film.frames[own]);
      moment.box = moment.box.with({box.low - moment.origin, box.high - moment.origin});
    }
  }
  return moments;
}

}  // namespace

std::vector<Index> evenly_chosen(Index size, Index count) {
  count = std::min(size, count);
  std::vector<Index> chosen(count);
  for (Index k = 1; k < count; ++k) chosen[k] = k * (size - 1) / (count - 1);
  return chosen;
}

Film first_film(std::string name, const Shapes& frames, const Shapes& observed) {
  require(frames.size() > 0, name, ": it has no frames");
  const std::vector<Index> rows = frames.sequences()[0];
  Film film{std::move(name), frames.select(rows), std::vector<bool>(rows.size())};
  const std::vector<double>& times = film.frames.time = times_of(frames, rows);
  require(as_row(std::span(times)).allFinite(), film.name, ": a frame has no time");
  if (observed.size() == 0) return film;
  if (observed.pixel_size) film.frames.pixel_size = observed.pixel_size;  // So that y points the same way.
  for (const std::vector<Index>& sequence : observed.sequences()) {
    const bool named = !observed.sequence.empty() && !frames.sequence.empty();
    if (named && observed.sequence[sequence[0]] != frames.sequence[rows[0]]) continue;
    const std::vector<double> seen = times_of(observed, sequence);
    for (std::size_t k = 0; k < seen.size(); ++k) {
      const Index frame = nearest_time(times, seen[k]);
      const bool coincide = std::abs(times[frame] - seen[k]) <= 1e-7 * (times.back() - times.front());
      if (coincide && observed[sequence[k]].bodies() > 0) film.observed[frame] = true;
    }
  }
  return film;
}

std::string strip_figure(std::span<const Film> films, const StripOptions& options) {
  const bool truth = options.truth;
  const std::vector<StripMoment> moments = strip_moments(films, options);
  Box window{Point::Zero(), Point::Constant(1e-300)};
  double widest_time = 0.0;
  for (const StripMoment& moment : moments) {
    window = window.with(moment.box);
    widest_time = std::max(widest_time, text_width(time_label(films[0], moment.frames[0])));
  }
  const Point largest = window.size();
  double widest_name = 0.0;
  for (const Film& film : films) widest_name = std::max(widest_name, 1.15 * text_width(film.name));

  // Time runs across the shapes' length: down the page for wide ones.
  const bool down = largest.x() > 1.5 * largest.y();
  const Point room = largest * (down ? Point(290, 64) : Point(110, 240)).cwiseQuotient(largest).minCoeff();
  const Point cell = (room + Point(down ? 56 : 14, 14)).cwiseMax(Point(12 + (down ? widest_name : widest_time), 24));
  const Point corner(down ? std::max(widest_time, 52.0) + 28 : widest_name + 24, 40);
  const Point counts = down ? Point(films.size(), moments.size()) : Point(moments.size(), films.size());
  const Point end = corner + cell.cwiseProduct(counts);
  const auto centre_of = [&](double film, double moment) -> Point {
    return corner + cell.cwiseProduct(down ? Point(film + 0.5, moment + 0.5) : Point(moment + 0.5, film + 0.5));
  };
  const auto head = [&](bool left, const Point& centre) {
    return left ? Point(corner.x() - 12, centre.y()) : Point(centre.x(), 20);
  };

  constexpr std::string_view band = R"( fill="#fdf3dc")";
  Drawing drawing;
  bool any_observed = false;
  for (Index m = 0; m < std::ssize(moments); ++m) {
    const std::vector<Index>& frames = moments[m].frames;
    if (films[0].observed[frames[0]]) {
      any_observed = true;
      drawing.box(box_around(centre_of(0, m), cell.array() - 2)
                      .with(box_around(centre_of(counts[down ? 0 : 1] - 1, m), cell.array() - 2)),
                  band);
    }
    drawing.label(head(down, centre_of(0, m)), time_label(films[0], frames[0]), down ? Anchor::end : Anchor::middle,
                  paint::quiet);
    for (Index f = 0; f < std::ssize(films); ++f) {
      const Placement place = fit_into(box_around(moments[m].origin + middle(window), largest),
                                       box_around(centre_of(f, m), room), films[0].frames.y_points_down());
      if (truth) drawing.shape(films[0].frames[frames[0]], place, f == 0 ? paint::real : R"( fill="#dde1e6")");
      if (truth && f == 0) continue;
      drawing.shape(films[f].frames[frames[f]], place,
                    truth ? R"( fill="#56b4e9" fill-opacity="0.3" stroke="#1f5c99")" : paint::decoded);
    }
  }
  for (Index f = 0; f < std::ssize(films); ++f) {
    drawing.label(head(!down, centre_of(f, 0)), films[f].name, down ? Anchor::middle : Anchor::end, paint::heading);
  }
  Point keys(corner.x(), end.y() + 20);
  if (any_observed) keys = drawing.key(keys, "observed frame", band);
  if (truth) keys = drawing.key(keys, films[0].name, R"( fill="#dde1e6")");
  const Point bar(std::max(end.x(), keys.x() + 150), keys.y());
  drawing.scale_bar(bar, room.x() / largest.x(), films[0].frames.length_unit);
  return drawing.svg(bar + Point(14, 18), "Film strip");
}

std::string animation_figure(const Film& film) {
  constexpr double seconds = 6;
  constexpr double held = 0.08;  // The share of the loop that the last frame stays for.
  const std::vector<double>& times = film.frames.time;
  const double span = std::max(times.back() - times.front(), 1e-300);
  const Box all = geometry::bounds(film.frames.points);
  const Point size = (all.size() * Point(840, 480).cwiseQuotient(all.size()).minCoeff()).cwiseMax(Point(320, 40));
  const Box room{{20, 16}, Point(20, 16) + size};
  const Placement place = fit_into(all, room, film.frames.y_points_down());
  const auto on_track = [&](Index i) {
    return Point(20 + size.x() * (times[i] - times[0]) / span, room.high.y() + 22);
  };

  Drawing drawing;
  drawing.line({on_track(0), on_track(0) + Point(size.x(), 0)}, paint::rule);
  const std::vector<Index> shown = evenly_chosen(film.frames.size(), 600);
  const auto begins = [&](std::size_t k) {
    return k < shown.size() ? (1 - held) * (times[shown[k]] - times[0]) / span : 1;
  };
  for (std::size_t k = 0; k < shown.size(); ++k) {
    const Index i = shown[k];
    if (film.observed[i]) drawing.box(box_around(on_track(i), {2, 12}), R"( fill="#e69f00")");
    drawing.markup(text("<g visibility=\"", k == 0 ? "visible" : "hidden",
                        R"("><animate attributeName="visibility" values="hidden;visible;hidden" keyTimes="0;)",
                        std::fixed, begins(k), ';', begins(k + 1), R"(" calcMode="discrete" dur=")", seconds,
                        R"(s" repeatCount="indefinite"/>)", '\n'));
    drawing.shape(film.frames[i], place, film.observed[i] ? R"( fill="#fdf3dc" stroke="#a66f00")" : paint::decoded);
    drawing.box(box_around(on_track(i), {6, 14}), R"( fill="#1f5c99")");
    drawing.label({20, room.high.y() + 46}, time_label(film, i) + (film.observed[i] ? ", observed" : ""),
                  Anchor::start);
    drawing.markup("</g>\n");
  }
  drawing.scale_bar(room.high + Point(0, 46), place.scale.x(), film.frames.length_unit);
  return drawing.svg(room.high + Point(20, 62), film.name);
}

void draw_overlay(Drawing& drawing, const Box& room, ShapeView truth, ShapeView other, bool y_down) {
  const Placement place = fit_into(box_of(truth).with(box_of(other)), room, y_down);
  drawing.shape(truth, place, paint::real);
  drawing.shape(other, place, truth.bodies() > 0 ? paint::over : paint::decoded);
}

std::string overlay_figure(const Shapes& truth, const Shapes& other, const std::array<std::string, 2>& names,
                           Index most) {
  const std::vector<Index> shown = evenly_chosen(truth.size(), most);
  const Point room = cell_of(130, typical_aspect(truth));
  const Point cell = room + Point(24, 58);
  const Index columns = std::min(std::ssize(shown), static_cast<Index>(1000 / cell.x()));
  Drawing drawing;
  Point end = drawing.key(drawing.key({20, 20}, names[0], paint::real), names[1], paint::over);
  for (Index k = 0; k < std::ssize(shown); ++k) {
    const Index i = shown[k];
    const Index row = k / columns;
    const Point centre = Point(20, 44) + cell.cwiseProduct(Point(k % columns, row)) + room / 2;
    drawing.box(box_around(centre, room.array() + 12), paint::tile);
    draw_overlay(drawing, box_around(centre, room), truth[i], other[i], truth.y_points_down());
    const Point foot = centre + Point(0, room.y() / 2 + 17);
    drawing.label(foot, io::shortened(truth.name(i), static_cast<std::size_t>(cell.x() / 7)));
    drawing.label(foot + Point(0, 15), "IoU " + cli::brief(iou(truth[i], other[i])), Anchor::middle, paint::quiet);
    end = end.cwiseMax(foot + Point(cell.x() / 2, 20));
  }
  return drawing.svg(end.array() + 8, text(names[1], " over ", names[0], ", each pair scaled to its cell"));
}

Shapes centred_on(Shapes shapes, const Shapes& onto) {
  for (Index i = 0; i < shapes.size(); ++i) {
    const std::span points(shapes.points.data() + shapes[i].offsets.front(), shapes[i].all_points().size());
    geometry::transform(points, centroid(shapes[i]), 1.0, 0.0, centroid(onto[i]));
  }
  return shapes;
}

}  // namespace shrom::report

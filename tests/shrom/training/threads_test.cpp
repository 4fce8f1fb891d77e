#include <shrom/interpolation.hpp>
#include <shrom/prediction.hpp>

#include "shrom/splitting_drops.hpp"
#include "support/catch.hpp"

#include <cfenv>
#include <future>

TEST_CASE("many threads that share a model get what one thread gets", "[threads]") {
  const shrom::Model& model = splitting_drops_model();
  const shrom::Shapes film = splitting_drops().select(shrom::core::iota(24));
  const auto everything = [&] {
    std::vector<shrom::geometry::Point> points;
    const auto keep = [&](const auto& shapes) {
      points.insert(points.end(), shapes.points.begin(), shapes.points.end());
    };
    shrom::Workspace workspace;
    std::vector<float> code(model.dimension());
    for (shrom::Index i = 0; i < film.size(); ++i)
      keep(model.decode(code, model.encode(film[i], code, workspace), workspace));
    keep(model.decode(model.encode(film)));
    keep(interpolate(model, film, shrom::upsample(film, 2)));
    keep(predict(model, shrom::parameters_with_time(film)).shapes);
    return points;
  };
  const std::string before = saved_bytes(model);
  const auto alone = everything();
  std::vector<std::future<bool>> threads(6);
  for (auto& thread : threads) thread = std::async(std::launch::async, [&] { return everything() == alone; });
  for (auto& thread : threads) CHECK(thread.get());
  CHECK((saved_bytes(model) == before));
}

TEST_CASE("one shape at a time gives the bits of many at a time", "[threads]") {
  const shrom::Model& model = splitting_drops_model();
  const shrom::Codes codes = model.encode(splitting_drops());
  const shrom::Shapes decoded = model.decode(codes);
  shrom::Workspace workspace;
  shrom::RowF code(model.dimension());
  for (shrom::Index i = 0; i < decoded.size(); i += 37) {
    const shrom::Pose pose = model.encode(splitting_drops()[i], shrom::row_span(code, 0), workspace);
    CHECK(code == codes.z.row(i));
    CHECK(std::ranges::equal(model.decode(shrom::row_span(code, 0), pose, workspace).points, decoded[i].all_points()));
  }
}

TEST_CASE("two fits at once give the model of one alone", "[threads]") {
  const auto fitted = [] { return saved_bytes(shrom::fit(splitting_drops(), shrom::parse_options(brief_fit))); };
  std::future<std::string> other = std::async(std::launch::async, fitted);
  const std::string alone = saved_bytes(splitting_drops_model());
  CHECK((fitted() == alone));
  CHECK((other.get() == alone));
}

TEST_CASE("a fit reports on the calling thread, whose floating-point mode it leaves alone", "[threads]") {
  const auto undisturbed = [caller = std::this_thread::get_id()] {
    const volatile float smallest = std::numeric_limits<float>::min();
    return std::this_thread::get_id() == caller && std::fegetround() == FE_TONEAREST && smallest / 4 > 0;
  };
  std::atomic<int> reports = 0;
  std::atomic<int> disturbed = 0;
  const auto watch = [&](const shrom::Progress& progress) {
    ++reports;
    disturbed += undisturbed() && progress.done <= progress.total ? 0 : 1;
    return true;
  };
  (void)shrom::fit(splitting_drops(), shrom::parse_options(brief_fit), {.execution = {3, watch}});
  CHECK(reports > 10);
  CHECK(disturbed == 0);
  CHECK(undisturbed());
}

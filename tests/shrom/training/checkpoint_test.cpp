#include <shrom/core/statistics.hpp>
#include <shrom/prediction.hpp>
#include <shrom/reconstruction.hpp>

#include "shrom/splitting_drops.hpp"
#include "support/catch.hpp"

#include <set>

namespace {

/// A control that cancels the fit when it has come so far in a stage.
shrom::FitControl stopping_in(const std::string& stage, shrom::Index step, const std::filesystem::path& checkpoint) {
  const auto go_on = [=](const shrom::Progress& now) { return now.stage != stage || now.done < step; };
  return {.execution = {1, go_on}, .checkpoint = checkpoint};
}

double median_iou(const shrom::Model& model, const shrom::Shapes& shapes) {
  return shrom::core::median(shrom::ious(shapes, model.decode(model.encode(shapes))));
}

}  // namespace

TEST_CASE("a fit that is stopped again and again ends with the bytes of one that never was", "[checkpoint][slow]") {
  const std::string variant = GENERATE(
      "", "nadam=on dropout=0.1 schedule=stepped steps=0 epochs=9,3,9 ramp=0,0.1,1 patience=2 improvement=0.01");
  INFO(variant);
  const shrom::FitOptions options = shrom::parse_options(brief_fit + (" " + variant));
  const ScratchFolder folder;

  // Each attempt stops in the middle of the next network, and has another number of threads.
  std::set<std::string> stages;
  const std::set<std::string_view> trainings{"autoencoder", "bridge", "parameter map", "pose map", "error estimate"};
  const auto go_on = [&](const shrom::Progress& now) {
    if (!trainings.contains(now.stage) || now.done == now.total) return true;
    if (now.stage == "autoencoder" && now.done < 30) return true;
    return !stages.emplace(now.stage).second;
  };
  std::optional<shrom::Model> model;
  int stops = 0;
  while (!model) {
    try {
      model =
          shrom::fit(splitting_drops(), options, {.execution = {1 + stops % 3, go_on}, .checkpoint = folder / "state"});
    } catch (const shrom::Cancelled&) {
      ++stops;
    }
  }
  CHECK(stops == 5);
  CHECK((saved_bytes(*model) == saved_bytes(shrom::fit(splitting_drops(), options))));
}

TEST_CASE("a checkpoint is taken up by the same fit alone", "[checkpoint]") {
  const ScratchFolder folder;
  shrom::Shapes shapes = splitting_drops();
  shrom::FitOptions options = shrom::parse_options(brief_fit);
  CHECK_THROWS_AS(shrom::fit(shapes, options, stopping_in("autoencoder", 60, folder / "state")), shrom::Cancelled);

  bool same = false;
  SECTION("the same") { same = true; }
  SECTION("another seed") { options.seed = 1; }
  SECTION("one point moved") { shapes.points[5000].x() += 0.01; }
  SECTION("other parameters") { shapes.parameters(3, 0) = 0.5; }
  std::string said;
  shrom::Index first_step = 0;
  const auto until_training = [&](const shrom::Progress& now) {
    first_step = now.done;
    return now.stage != "autoencoder";
  };
  const shrom::FitControl control{
      .execution = {0, until_training, [&](const shrom::Notice& notice) { said = notice.message; }},
      .checkpoint = folder / "state"};
  CHECK_THROWS_AS(shrom::fit(shapes, options, control), shrom::Cancelled);
  CHECK((first_step > 60) == same);
  CHECK_THAT(said, mentions(same ? "Resuming" : "starting afresh"));
}

TEST_CASE("a damaged checkpoint is refused, with what to do about it", "[checkpoint]") {
  const ScratchFolder folder;
  const shrom::FitOptions options = shrom::parse_options(brief_fit);
  CHECK_THROWS_AS(shrom::fit(splitting_drops(), options, stopping_in("autoencoder", 1, folder / "state")),
                  shrom::Cancelled);
  std::string bytes = content_of(folder / "state");
  SECTION("cut short") { bytes.resize(bytes.size() / 2); }
  SECTION("with a bit flipped") { bytes[bytes.find("autoencoder/weights0") + 1000] ^= 4; }
  CHECK_THROWS_WITH(shrom::fit(splitting_drops(), options, {.checkpoint = folder.write("state", bytes)}),
                    mentions("remove the checkpoint"));
}

TEST_CASE("a checkpoint that cannot be written is reported before training", "[checkpoint]") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(shrom::fit(splitting_drops(), shrom::parse_options(brief_fit),
                               stopping_in("autoencoder", 0, folder / "absent/state")),
                    mentions("there is no folder"));
}

TEST_CASE("a fit that diverges says so and keeps nothing, even if its loss stays finite", "[checkpoint]") {
  const ScratchFolder folder;
  const std::string rate = GENERATE("3", "30", "1e6", "1e30");
  INFO("rate " << rate);
  CHECK_THROWS_WITH(shrom::fit(splitting_drops(), shrom::parse_options(brief_fit + (" rate=" + rate)),
                               {.checkpoint = folder / "state"}),
                    mentions("Try a learning rate below"));
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("a fit that learns nothing has diverged if its rate was high, and else says that it was short",
          "[checkpoint]") {
  const auto fit_at = [](const std::string& more) {
    return shrom::fit(splitting_drops(),
                      shrom::parse_options("recipe=plain points=48 batch=64 map-effort=0 bridge-effort=0 " + more));
  };
  CHECK_THROWS_WITH(fit_at("steps=100 rate=1 bodies=one"), mentions("diverged"));
  CHECK_THROWS_WITH(fit_at("steps=100 rate=1"), mentions("diverged"));
  CHECK_THAT(shrom::joined(fit_at("steps=2").summary.remarks, "\n"), mentions("more steps"));
}

TEST_CASE("a model that is trained further learns the new shapes and keeps the old", "[checkpoint]") {
  shrom::Shapes flowers;
  for (int i = 0; i < 100; ++i) {
    flowers.add(shrom::Shape(polar([&](double t) { return 1 + (0.3 + 0.002 * i) * std::cos(5 * t); })));
  }
  const shrom::Model& start = splitting_drops_model();
  const shrom::FitOptions options = shrom::parse_options("steps=600 dim=7 points=100", further_options(start));
  const shrom::Model further = shrom::fit(flowers, options, {.start = &start});

  CHECK(further.dimension() == start.dimension());
  CHECK(median_iou(start, flowers) < 0.75);
  CHECK(median_iou(further, flowers) > 0.9);
  CHECK(median_iou(further, splitting_drops()) > median_iou(start, splitting_drops()) - 0.03);
  CHECK(further.bridge.has_value());

  // The flowers have no parameters, so predictions stay as they were; but their codes are of the new latent.
  const ScratchFolder folder;
  further.save(folder / "further.shrom");
  const shrom::Matrix setting{{0.2, -0.5}};
  const shrom::Prediction predicted = predict(shrom::Model::load(folder / "further.shrom"), setting);
  CHECK(predicted.shapes.points == predict(start, setting).shapes.points);
  const float extent = (further.latent_high - further.latent_low).norm();
  CHECK((predicted.codes - further.encode(predicted.shapes).z).norm() < 0.05F * extent);
}

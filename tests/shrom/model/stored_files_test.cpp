// Every later release, and every compiler and CPU, must read the files in tests/stored as their maker did.

#include <shrom/core/statistics.hpp>
#include <shrom/io/archive.hpp>
#include <shrom/shrom.hpp>

#include "support/files.hpp"
#include "support/variants.hpp"

namespace {

std::filesystem::path stored(const std::string& name) {
  return std::filesystem::path(SHROM_TESTS_DIR) / "stored" / name;
}

/// The furthest that any point is from its counterpart, over the square root of its shape's area.
double largest_shift(const shrom::Shapes& found, const shrom::Shapes& expected) {
  REQUIRE(found.contour_offsets == expected.contour_offsets);
  double largest = 0.0;
  for (shrom::Index i = 0; i < found.size(); ++i) {
    const auto a = found[i].all_points();
    const auto b = expected[i].all_points();
    const double size = std::sqrt(area(expected[i]));
    for (std::size_t p = 0; p < a.size(); ++p) largest = std::max(largest, (a[p] - b[p]).norm() / size);
  }
  return largest;
}

/// A copy of the stored model, with one array replaced by a number.
std::filesystem::path model_with(const ScratchFolder& folder, const std::string& changed, double value) {
  const shrom::io::Archive original(stored("model-v1.shrom"));
  shrom::io::ArchiveWriter copy(folder / "changed.shrom");
  for (const std::string& name : original.names()) {
    if (name == changed) {
      copy.add_number(name, value);
    } else if (name == "options" || name.ends_with("names") || name.ends_with("remarks")) {
      copy.add(name, original.texts(name));
    } else {
      copy.add(name, shrom::MatrixView(original.matrix<double>(name)));
    }
  }
  copy.commit();
  return folder / "changed.shrom";
}

}  // namespace

TEST_CASE("a shapes file of version 1 opens with all its attributes", "[stored]") {
  const shrom::Shapes shapes = shrom::io::read_shapes(stored("shapes-v1.npz"));
  CHECK(shapes.size() == 40);
  CHECK(shapes.contour_offsets.size() > 41);
  CHECK(shapes.sequences().size() == 4);
  CHECK(shapes.time.size() == 40);
  CHECK(shapes.parameter_names == std::vector<std::string>{"V1", "V2", "V3", "w1", "w2", "w3", "d1", "d2"});
  CHECK(shapes.axis.has_value());
}

TEST_CASE("a model of each version encodes, decodes and predicts as where it was fitted", "[stored]") {
  const shrom::Index version = GENERATE(range<shrom::Index>(1, shrom::model_format + 1));
  const auto of_version = [&](const char* name, const char* extension) {
    return stored(shrom::text(name, "-v", version, extension));
  };
  const shrom::Model model = shrom::Model::load(of_version("model", ".shrom"));
  const shrom::Shapes shapes = shrom::io::read_shapes(stored("shapes-v1.npz"));
  const shrom::Codes codes = read_codes(of_version("codes", ".csv"), model);
  with_every_kernel_variant([&] {
    const float extent = (model.latent_high - model.latent_low).maxCoeff();
    CHECK((model.encode(shapes).z - codes.z).cwiseAbs().maxCoeff() / extent < 1e-4F);
    CHECK(largest_shift(model.decode(codes), shrom::io::read_shapes(of_version("decoded", ".npz"))) < 1e-4);
    CHECK(largest_shift(predict(model, shrom::parameters_with_time(shapes)).shapes,
                        shrom::io::read_shapes(of_version("predicted", ".npz"))) < 1e-4);
  });
}

TEST_CASE("a model of version 2 keeps its runs, their outcomes and its domain", "[stored]") {
  const shrom::Model model = shrom::Model::load(stored("runs-v2.shrom"));
  const shrom::Shapes expected = shrom::io::read_shapes(stored("kriged-v2.npz"));
  const shrom::Shapes shapes = shrom::io::read_shapes(stored("shapes-v1.npz"));
  const shrom::Prediction prediction = predict(model, shrom::parameters_with_time(shapes));
  CHECK(std::ranges::min(shrom::ious(prediction.shapes, expected)) > 0.999);
  CHECK_THAT(prediction.errors[7], near(expected.parameters(7, 8), 1e-6));
  CHECK(prediction.shapes.length_unit == "um");
  CHECK(model.representation.constraints.axis.has_value());
  CHECK(outcomes_of(model).settings.rows() == 6);
}

TEST_CASE("a model of version 2 keeps its elastic map", "[stored]") {
  const shrom::Model model = shrom::Model::load(stored("elastic-v2.shrom"));
  const shrom::Codes codes = read_codes(stored("elastic-codes-v2.csv"), model);
  const shrom::MatrixF found = model.encode(shrom::io::read_shapes(stored("shapes-v1.npz"))).z;
  CHECK((found - codes.z).cwiseAbs().maxCoeff() < 0.01F * (model.latent_high - model.latent_low).maxCoeff());
}

TEST_CASE("a model of each version fills in frames with its bridge", "[stored]") {
  const shrom::Index version = GENERATE(range<shrom::Index>(1, shrom::model_format + 1));
  const shrom::Model model = shrom::Model::load(stored(shrom::text("model-v", version, ".shrom")));
  REQUIRE(model.bridge.has_value());
  const shrom::Shapes shapes = shrom::io::read_shapes(stored("shapes-v1.npz"));
  const shrom::Shapes missing = shapes.select(std::vector<shrom::Index>{3, 5, 7});
  const shrom::Shapes filled = interpolate(model, shapes.select(std::vector<shrom::Index>{2, 4, 6, 8}), {missing.time});
  CHECK(shrom::core::mean(shrom::ious(filled, missing, true)) > 0.85);
}

TEST_CASE("a model file that is cut short anywhere is refused by name", "[stored]") {
  const ScratchFolder folder;
  const std::string bytes = content_of(stored("model-v1.shrom"));
  for (const std::size_t size :
       {std::size_t{0}, std::size_t{1}, std::size_t{30}, bytes.size() / 2, bytes.size() - 100, bytes.size() - 1}) {
    CHECK_THROWS_WITH(shrom::Model::load(folder.write("cut.shrom", bytes.substr(0, size))), mentions("cut.shrom: "));
  }
}

TEST_CASE("a flipped bit in a model file is refused, or changes nothing", "[stored]") {
  const ScratchFolder folder;
  const std::string bytes = content_of(stored("model-v1.shrom"));
  shrom::Model::load(stored("model-v1.shrom")).save(folder / "sound.shrom");
  const std::string sound = content_of(folder / "sound.shrom");
  shrom::core::Random random(0, "flips");
  int refused = 0;
  for (int trial = 0; trial < 150; ++trial) {
    // Anywhere; among the small arrays at the start; and in the directory at the end.
    const shrom::Index at = trial % 3 == 0   ? random.below(std::ssize(bytes))
                            : trial % 3 == 1 ? random.below(6000)
                                             : std::ssize(bytes) - 1 - random.below(9000);
    std::string flipped = bytes;
    flipped[at] = static_cast<char>(flipped[at] ^ (1 << random.below(8)));
    INFO("byte " << at);
    try {
      shrom::Model::load(folder.write("flipped.shrom", flipped)).save(folder / "again.shrom");
      CHECK((content_of(folder / "again.shrom") == sound));
    } catch (const shrom::InputError& error) {
      CHECK_THAT(error.what(), mentions("flipped.shrom"));
      ++refused;
    }
  }
  CHECK(refused > 100);
}

TEST_CASE("a model of a newer version, a model put together wrongly, and other files are refused", "[stored]") {
  const ScratchFolder folder;
  CHECK_NOTHROW(shrom::Model::load(model_with(folder, "format_version", 1)));
  CHECK_THROWS_WITH(shrom::Model::load(model_with(folder, "format_version", shrom::model_format + 1)),
                    mentions("newer than this release"));
  for (const char* name : {"encoder/weights0", "decoder/layers", "chart/input_mean", "landmarks/features", "latent_low",
                           "bridge/bias1", "map/low"}) {
    INFO(name);
    CHECK_THROWS_WITH(shrom::Model::load(model_with(folder, name, 1)), mentions("the model is damaged"));
  }
  CHECK_THROWS_WITH(shrom::Model::load(stored("shapes-v1.npz")), mentions("no SHROM model"));
  CHECK_THROWS_WITH(shrom::Model::load(stored("codes-v1.csv")), mentions("not an .npz archive"));
}

#include <shrom/shrom.hpp>

#include "shrom/c/both_sides.hpp"

namespace {

std::vector<double> numbers_of(const shrom_table* table, const char* name) {
  const double* numbers = shrom_table_numbers(table, name);
  REQUIRE(numbers != nullptr);
  return {numbers, numbers + shrom_table_rows(table)};
}

shrom_notice only_notice() {
  REQUIRE(shrom_notice_count() == 1);
  shrom_notice notice{};
  succeeds(shrom_notice_get(0, &notice));
  return notice;
}

}  // namespace

TEST_CASE_METHOD(BothSides, "what C says of its shapes comes back from their file", "[c]") {
  const std::vector<std::string> names = film.names();
  std::vector<const char*> ids;
  for (auto name = names.rbegin(); name != names.rend(); ++name) ids.push_back(name->c_str());
  const std::vector<const char*> labels(24, "ink, blue");
  succeeds(shrom_shapes_set_ids(set, ids.data()));
  succeeds(shrom_shapes_set_labels(set, labels.data()));
  succeeds(shrom_shapes_set_pixel_size(set, 0.25));
  succeeds(shrom_shapes_write(set, (folder / "set.npz").c_str()));

  OwnedShapes read;
  succeeds(shrom_shapes_read((folder / "set.npz").c_str(), &read.handle));
  CHECK(shrom_shapes_id(read, 0) == std::string("23"));
  CHECK(shrom_shapes_id(read, 24) == nullptr);
  CHECK(shrom_shapes_label(read, 5) == std::string("ink, blue"));
  CHECK(shrom_shapes_sequence(read, 5) == std::string("0"));
  CHECK(shrom_shapes_times(read)[23] == 1.0);
  CHECK(shrom_shapes_parameter_name(read, 0) == std::string("u"));
  CHECK(shrom_shapes_parameter_values(read)[3] == -1.0);
  CHECK(shrom_shapes_pixel_size(read) == 0.25);
  CHECK(shrom_shapes_y_down(read) == 1);
  CHECK(shrom_shapes_y_down(nullptr) == 0);
}

TEST_CASE_METHOD(BothSides, "C reads with the commands' options, and hears the notices", "[c]") {
  std::filesystem::create_directory(folder / "in");
  succeeds(shrom_shapes_write(set, (folder / "in/film.npz").c_str()));
  folder.write("in/notes.txt", "These are drops.");
  std::string labels = "label\n";
  for (int i = 0; i < 24; ++i) labels += "wet\n";
  const std::filesystem::path table = folder.write("my kinds.csv", labels);
  const std::string options = shrom::text("split-bodies=on table=\"", table.string(), '"');
  OwnedShapes read;
  succeeds(shrom_shapes_read_with((folder / "in").c_str(), "split-bodies=on", nullptr, &read.handle));
  CHECK(shrom_shapes_count(read) == 24 + 12);
  CHECK(only_notice().kind == std::string("passed-over"));

  OwnedShapes labelled;
  succeeds(shrom_shapes_read_with((folder / "in/film.npz").c_str(), options.c_str(), nullptr, &labelled.handle));
  CHECK(shrom_shapes_label(labelled, 1) == std::string("wet"));
  is_refused(shrom_shapes_read_with(table.c_str(), "levle=3", nullptr, &read.handle), "no option 'levle'");
}

TEST_CASE_METHOD(BothSides, "C keeps going past a shape without area, and is told of far codes", "[c]") {
  const std::array<double, 6> line{0, 0, 1, 1, 2, 2};
  const std::array<ptrdiff_t, 2> ends{0, 3};
  OwnedShapes two;
  succeeds(shrom_shapes_new(&two.handle));
  for (const shrom_shape& shape : {as_c(film[0]), shrom_shape{line.data(), ends.data(), 1}})
    succeeds(shrom_shapes_add(two, &shape));
  std::array<float, 4> z{};
  is_refused(shrom_encode_all(model, two, nullptr, z.data(), nullptr, nullptr), "shape 1");
  succeeds(shrom_encode_all_with(model, two, "keep-going=on", nullptr, z.data(), nullptr, nullptr, nullptr));
  CHECK(z[0] == expected.encode(film).z(0, 0));
  CHECK(std::isnan(z[2]));
  CHECK(only_notice().kind == std::string("empty-codes"));
  CHECK(only_notice().shapes[0] == 1);

  z[2] = z[3] = 1000;
  OwnedShapes decoded;
  succeeds(shrom_decode_all(model, z.data(), nullptr, 2, nullptr, &decoded.handle));
  CHECK(only_notice().kind == std::string("far-codes"));
  CHECK(only_notice().count == 1);
}

TEST_CASE_METHOD(BothSides, "C designs, measures distances, clusters and scores as C++ does", "[c]") {
  const shrom::Shapes target = film.select(shrom::core::iota(1));
  OwnedShapes targets;
  fill_set(targets, target);
  OwnedTable settings;
  OwnedShapes outlines;
  succeeds(shrom_design(model, targets, "fix=u=-1 count=2 steps=5", nullptr, &settings.handle, &outlines.handle));
  const shrom::Design designed =
      shrom::design(expected, target[0], {.bounds = {{"u", -1, -1}}, .count = 2, .steps = 5});
  CHECK(numbers_of(settings, "iou") == designed.iou);
  CHECK(numbers_of(settings, "u")[0] == -1);
  CHECK(shrom_table_text(settings, "target", 0) == std::string("0"));
  CHECK(shrom_table_numbers(settings, "target") == nullptr);
  CHECK(same_outlines(outlines, designed.prediction.shapes));

  shrom::MatrixF distances(24, 24);
  succeeds(shrom_distances(set, nullptr, "align=rigid", nullptr, distances.data()));
  CHECK(distances == shrom::Curves(film).distances(shrom::geometry::Align::rigid));

  OwnedTable labels;
  succeeds(shrom_cluster(model, set, "clusters=3", nullptr, &labels.handle, nullptr));
  CHECK(std::ranges::equal(numbers_of(labels, "cluster"), shrom::cluster(expected, film, {.k = 3}).labels));

  OwnedTable scores;
  succeeds(shrom_evaluate(model, set, "neighbours=5", nullptr, &scores.handle));
  CHECK(numbers_of(scores, "pod_iou_mean")[0] == shrom::evaluate(expected, film, {.neighbours = 5}).pod.at("iou_mean"));

  OwnedTable summary;
  succeeds(shrom_model_summary(model, &summary.handle));
  CHECK(numbers_of(summary, "shapes")[0] == 32 * 24);
}

TEST_CASE("a fit does not learn from the marks of a prediction, whoever calls it", "[fit]") {
  const shrom::Settings settings{shrom::parameters_with_time(splitting_drops())};
  const shrom::Shapes predicted = shrom::predict(splitting_drops_model(), settings).shapes;
  REQUIRE(predicted.parameter_names == std::vector<std::string>{"u", "error_bound", "outside"});
  std::vector<std::string> kinds;
  const shrom::Execution listening{.notice = [&](const shrom::Notice& notice) { kinds.push_back(notice.kind); }};
  const shrom::Model model = shrom::fit(predicted, shrom::parse_options(brief_fit), {listening});
  CHECK(model.parameters.names() == std::vector<std::string>{"u", "time"});
  CHECK(kinds == std::vector<std::string>{"prediction-marks"});
}

TEST_CASE_METHOD(BothSides, "C selects, compares and samples as C++ does", "[c]") {
  succeeds(shrom_shapes_write(set, (folder / "set.npz").c_str()));
  OwnedShapes early;
  succeeds(shrom_shapes_read_with((folder / "set.npz").c_str(), "where=time<0.5 where=time>0", nullptr, &early.handle));
  CHECK(shrom_shapes_count(early) == std::ranges::count_if(film.time, [](double t) { return t > 0 && t < 0.5; }));

  const shrom::GroupComparison found = compare(film, {.by = "time", .sequences = false, .bins = 3});
  OwnedTable test;
  OwnedTable pairs;
  OwnedShapes means;
  succeeds(shrom_compare(set, "by=time bins=3 sequences=off", nullptr, &test.handle, nullptr, &pairs.handle, nullptr,
                         &means.handle));
  CHECK(numbers_of(test, "f") == std::vector{found.test.f});
  CHECK(numbers_of(pairs, "p") == found.pairs.numbers("p"));
  CHECK(same_outlines(means, found.means));
  is_refused(shrom_compare(set, nullptr, nullptr, &test.handle, nullptr, nullptr, nullptr, nullptr), "by=label");

  shrom::MatrixF codes(5, expected.dimension());
  succeeds(shrom_sample_codes(model, 5, 7, nullptr, codes.data()));
  CHECK(codes == sample_codes(expected, 5, 7).z);
}

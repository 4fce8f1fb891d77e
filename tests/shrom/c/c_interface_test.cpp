#include <shrom/geometry/overlap.hpp>
#include <shrom/interpolation.hpp>
#include <shrom/prediction.hpp>

#include "shrom/c/both_sides.hpp"

#include <thread>

TEST_CASE_METHOD(BothSides, "C fits and saves the very model that C++ does", "[c]") {
  OwnedShapes corpus;
  OwnedModel fitted;
  fill_set(corpus, splitting_drops());
  succeeds(shrom_fit(corpus, brief_fit, nullptr, nullptr, nullptr, &fitted.handle));
  succeeds(shrom_model_save(fitted, (folder / "from-c.shrom").c_str()));
  CHECK((content_of(folder / "from-c.shrom") == saved_bytes(expected)));
  CHECK(shrom_model_dimension(fitted) == 2);
  CHECK(shrom_model_features(fitted) == 3 * 48);
  CHECK(shrom_model_parameters(fitted) == 2);
  CHECK(shrom_model_parameter_name(fitted, 1) == std::string("time"));
  CHECK(shrom_model_parameter_name(fitted, 2) == nullptr);

  OwnedModel further;
  succeeds(shrom_fit(set, "steps=10", fitted, nullptr, nullptr, &further.handle));
  CHECK(shrom_model_features(further) == 3 * 48);
}

TEST_CASE_METHOD(BothSides, "C encodes and decodes as C++ does, singly and together", "[c]") {
  const shrom::Codes codes = expected.encode(film);
  shrom::MatrixF z(24, 2);
  std::vector<shrom_pose> poses(24);
  std::vector<double> distances(24);
  succeeds(shrom_encode_all(model, set, nullptr, z.data(), poses.data(), distances.data()));
  CHECK(z == codes.z);
  CHECK(distances == codes.distances);
  OwnedShapes decoded;
  succeeds(shrom_decode_all(model, z.data(), poses.data(), 24, nullptr, &decoded.handle));
  CHECK(same_outlines(decoded, expected.decode(codes)));

  const shrom_shape last = as_c(film[23]);
  shrom::RowF code(2);
  shrom_pose pose{};
  shrom_shape back{};
  succeeds(shrom_encode(model, &last, workspace, code.data(), &pose));
  succeeds(shrom_decode(model, code.data(), &pose, workspace, &back));
  CHECK(code == codes.z.row(23));
  CHECK(std::ranges::equal(as_view(back).all_points(), expected.decode(codes)[23].all_points()));

  OwnedShapes read;
  succeeds(shrom_shapes_write(decoded, (folder / "back.npz").c_str()));
  succeeds(shrom_shapes_read((folder / "back.npz").c_str(), &read.handle));
  CHECK(same_outlines(read, expected.decode(codes)));
}

TEST_CASE_METHOD(BothSides, "the decoder's Jacobian in C is the slope of the features", "[c]") {
  const shrom::MatrixF code{{0.2F, -0.1F}};
  shrom::MatrixF jacobian(shrom_model_features(model), 2);
  succeeds(shrom_decoder_jacobian(model, code.data(), workspace, jacobian.data()));
  for (const int j : {0, 1}) {
    shrom::MatrixF ends = code.replicate(2, 1);
    ends(0, j) -= 0.01F;
    ends(1, j) += 0.01F;
    const shrom::MatrixF features = decode(expected.codec, ends);
    CHECK(((features.row(1) - features.row(0)) / 0.02F - jacobian.col(j).transpose()).norm() <
          0.01F * jacobian.col(j).norm());
  }
}

TEST_CASE_METHOD(BothSides, "C interpolates and predicts as C++ does", "[c]") {
  const std::vector times{-0.31, 0.52};
  OwnedShapes between;
  succeeds(shrom_interpolate(model, set, times.data(), 2, "conserve=area", nullptr, &between.handle));
  CHECK(same_outlines(between, interpolate(expected, film, {times}, {.conserve = shrom::Conserve::area})));

  const shrom::Matrix settings{{0.3, 0.5}, {4.0, 0.5}};
  const shrom::Prediction prediction = predict(expected, settings);
  OwnedShapes predicted;
  std::vector<double> errors(2);
  std::vector<int> outside(2);
  succeeds(shrom_predict(model, settings.data(), 2, nullptr, &predicted.handle, errors.data(), outside.data()));
  CHECK(same_outlines(predicted, prediction.shapes));
  CHECK(errors == prediction.errors);
  CHECK(outside == std::vector{0, 1});
}

TEST_CASE_METHOD(BothSides, "a field is traced in the solver's coordinates, whatever its sign and units", "[c]") {
  const double unit = GENERATE(1.0, -1e-60, 1e60);
  shrom::Matrix values = shrom::Matrix::Constant(60, 82, std::nan(""));  // Two ghost cells end each row.
  for (int j = 0; j < 60; ++j) {
    for (int i = 0; i < 80; ++i) values(j, i) = unit * (3 - std::hypot((10 + 0.1 * i - 14) / 3, 2 - 0.05 * j - 0.5));
  }
  shrom_field field{values.data(), 80, 60, 82, 10, 2, 0.1, -0.05, 2 * unit, unit < 0 ? 1 : 0};
  shrom_shape traced{};
  succeeds(shrom_trace_field(&field, workspace, &traced));
  REQUIRE(traced.bodies == 1);
  CHECK(shrom::geometry::iou(as_view(traced), shrom::Shape(ellipse(3, 1, {14, 0.5}))) > 0.997);

  field.level = 4 * unit;
  succeeds(shrom_trace_field(&field, workspace, &traced));
  CHECK(traced.bodies == 0);
  field.nx = 81;
  is_refused(shrom_trace_field(&field, workspace, &traced), "not finite");
  field.nx = 83;
  is_refused(shrom_trace_field(&field, workspace, &traced), "stride");
}

TEST_CASE_METHOD(BothSides, "a C callback is told of progress, and can cancel", "[c]") {
  std::string last_stage;
  const auto until_training = [](void* user, const char* stage, ptrdiff_t /*done*/, ptrdiff_t /*total*/) {
    return (*static_cast<std::string*>(user) = stage) == "autoencoder" ? 0 : 1;
  };
  const shrom_execution execution{2, until_training, &last_stage};
  OwnedModel fitted;
  CHECK(shrom_fit(set, brief_fit, nullptr, (folder / "state").c_str(), &execution, &fitted.handle) == SHROM_CANCELLED);
  CHECK(last_stage == "autoencoder");
  CHECK(fitted.handle == nullptr);
  CHECK(exists(folder / "state"));
}

TEST_CASE_METHOD(BothSides, "mistakes in C come back as a status and a message", "[c]") {
  OwnedModel none;
  OwnedShapes nothing;
  std::array<float, 2> code{0, std::nanf("")};
  shrom_shape shape{};
  is_refused(shrom_model_load("absent.shrom", &none.handle), "absent.shrom");
  is_refused(shrom_model_load(nullptr, &none.handle), "'path' is null");
  is_refused(shrom_fit(set, "dim=0", nullptr, nullptr, nullptr, &none.handle), "option dim");
  is_refused(shrom_fit(set, "colour=red", nullptr, nullptr, nullptr, &none.handle), "no option 'colour'");
  is_refused(shrom_decode(model, code.data(), nullptr, workspace, &shape), "each z must be a number");
  is_refused(shrom_decode(nullptr, code.data(), nullptr, workspace, &shape), "'model' is null");
  is_refused(shrom_decode_all(model, code.data(), nullptr, -1, nullptr, &nothing.handle), "out of range");
  is_refused(shrom_shapes_get(set, 24, &shape), "no shape 24");
  is_refused(shrom_shapes_set_parameters(set, "a, a", film.parameters.data()), "names that differ");
  const double late = 7.0;
  is_refused(shrom_interpolate(model, set, &late, 1, nullptr, nullptr, &nothing.handle), "outside");

  shape = as_c(film[0]);
  is_refused(shrom_shapes_add(set, &shape), "add all shapes");
  const std::array<ptrdiff_t, 3> offsets{0, 2, 1};
  shape = {film.points[0].data(), offsets.data(), 1};
  CHECK(shrom_encode(model, &shape, workspace, code.data(), nullptr) == SHROM_BAD_INPUT);
  shape.bodies = 2;
  is_refused(shrom_encode(model, &shape, workspace, code.data(), nullptr), "offsets must ascend");
  CHECK(none.handle == nullptr);
  CHECK(nothing.handle == nullptr);

  CHECK(shrom_model_save(model, (folder / "absent/model.shrom").c_str()) == SHROM_FAILED);
  std::thread([] { shrom_shapes_new(nullptr); }).join();
  CHECK_THAT(shrom_message(), mentions("there is no folder"));  // Each thread has its own message.
}

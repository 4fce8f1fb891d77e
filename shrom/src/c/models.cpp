// Models, and what they do with many shapes at a time.

#include <shrom/codes.hpp>
#include <shrom/design.hpp>
#include <shrom/fit.hpp>
#include <shrom/forecast.hpp>
#include <shrom/interpolation.hpp>

#include "c/boundary.hpp"

namespace shrom {
extern "C" {

shrom_status shrom_fit(const shrom_shapes* shapes, const char* options, const shrom_model* start,
                       const char* checkpoint, const shrom_execution* execution, shrom_model** model) {
  return hand_out(model, [&] {
    const FitOptions defaults = start != nullptr ? further_options(*start) : FitOptions();
    return fit(*needed(shapes, "shapes"), parse_options(options != nullptr ? options : "", defaults),
               {.execution = from_c(execution), .checkpoint = checkpoint != nullptr ? checkpoint : "", .start = start});
  });
}

shrom_status shrom_model_load(const char* path, shrom_model** model) {
  return hand_out(model, [&] { return Model::load(needed(path, "path")); });
}

shrom_status shrom_model_save(const shrom_model* model, const char* path) {
  return guarded([&] { needed(model, "model")->save(needed(path, "path")); });
}

void shrom_model_free(shrom_model* model) { delete model; }

ptrdiff_t shrom_model_dimension(const shrom_model* model) { return model != nullptr ? model->dimension() : 0; }
ptrdiff_t shrom_model_features(const shrom_model* model) {
  return model != nullptr ? model->representation.width() : 0;
}
ptrdiff_t shrom_model_parameters(const shrom_model* model) { return model != nullptr ? model->parameters.size() : 0; }

const char* shrom_model_parameter_name(const shrom_model* model, ptrdiff_t index) {
  return index >= 0 && index < shrom_model_parameters(model) ? model->parameters.parameters[index].name.c_str()
                                                             : nullptr;
}

shrom_status shrom_encode_all(const shrom_model* model, const shrom_shapes* shapes, const shrom_execution* execution,
                              float* codes, shrom_pose* poses, double* distances) {
  return shrom_encode_all_with(model, shapes, nullptr, execution, codes, poses, distances, nullptr);
}

shrom_status shrom_encode_all_with(const shrom_model* model, const shrom_shapes* shapes, const char* options,
                                   const shrom_execution* execution, float* codes, shrom_pose* poses, double* distances,
                                   shrom_left_out* left_out) {
  return guarded([&] {
    const Codes found =
        needed(model, "model")->encode(*needed(shapes, "shapes"), from_c(execution), parsed<EncodeOptions>(options));
    std::copy_n(found.z.data(), found.z.size(), needed(codes, found.z.size(), "codes").data());
    if (poses != nullptr) std::ranges::transform(found.poses, poses, [](const Pose& pose) { return to_c(pose); });
    if (distances != nullptr) std::ranges::copy(found.distances, distances);
    for (Index i = 0; left_out != nullptr && i < shapes->size(); ++i)
      left_out[i] = {found.left_out[i].bodies, found.left_out[i].holes};
  });
}

shrom_status shrom_decode_all(const shrom_model* model, const float* codes, const shrom_pose* poses, ptrdiff_t count,
                              const shrom_execution* execution, shrom_shapes** shapes) {
  return hand_out(shapes, [&] {
    Codes given{needed_rows(codes, count, needed(model, "model")->dimension(), "codes")};
    for (Index i = 0; poses != nullptr && i < count; ++i) given.poses.push_back(from_c(poses[i]));
    return model->decode(given, from_c(execution));
  });
}

shrom_status shrom_sample_codes(const shrom_model* model, ptrdiff_t count, ptrdiff_t seed,
                                const shrom_execution* execution, float* codes) {
  return guarded([&] {
    const MatrixF drawn = sample_codes(*needed(model, "model"), count, seed, from_c(execution)).z;
    std::copy_n(drawn.data(), drawn.size(), needed(codes, "codes"));
  });
}

shrom_status shrom_interpolate(const shrom_model* model, const shrom_shapes* observed, const double* times,
                               ptrdiff_t count, const char* options, const shrom_execution* execution,
                               shrom_shapes** shapes) {
  return hand_out(shapes, [&] {
    const auto chosen = parsed<InterpolationOptions>(options);
    const std::span moments = needed(times, count, "times");
    return interpolate(model, *needed(observed, "observed"), {{moments.begin(), moments.end()}}, chosen,
                       from_c(execution));
  });
}

shrom_status shrom_predict(const shrom_model* model, const double* parameters, ptrdiff_t count,
                           const shrom_execution* execution, shrom_shapes** shapes, double* errors, int* outside) {
  return hand_out(shapes, [&] {
    const Index columns = parameters_of(*needed(model, "model")).size();
    Prediction prediction = predict(*model, needed_rows(parameters, count, columns, "parameters"), from_c(execution));
    if (errors != nullptr) std::ranges::copy(prediction.errors, errors);
    if (outside != nullptr) std::ranges::copy(prediction.outside, outside);
    return std::move(prediction.shapes);
  });
}

const char* shrom_model_category(const shrom_model* model, ptrdiff_t parameter, ptrdiff_t index) {
  if (parameter < 0 || parameter >= shrom_model_parameters(model)) return nullptr;
  const std::vector<std::string>& names = model->parameters.parameters[parameter].categories;
  return index >= 0 && index < std::ssize(names) ? names[index].c_str() : nullptr;
}

shrom_status shrom_forecast(const shrom_model* model, const shrom_shapes* begun, const double* times, ptrdiff_t count,
                            const shrom_execution* execution, shrom_shapes** shapes, shrom_table** parameters) {
  return hand_out(shapes, [&] {
    const std::span moments = needed(times, count, "times");
    Forecast found = forecast(*needed(model, "model"), *needed(begun, "begun"), {{moments.begin(), moments.end()}},
                              from_c(execution));
    if (parameters != nullptr) *parameters = new shrom_table{std::move(found.parameters)};
    return std::move(found.shapes);
  });
}

shrom_status shrom_design(const shrom_model* model, const shrom_shapes* targets, const char* options,
                          const shrom_execution* execution, shrom_table** settings, shrom_shapes** outlines) {
  return hand_out(settings, [&] {
    Designs found =
        design(*needed(model, "model"), *needed(targets, "targets"), parsed<DesignOptions>(options), from_c(execution));
    if (outlines != nullptr) *outlines = new shrom_shapes{std::move(found.outlines)};
    return std::move(found.settings);
  });
}

}  // extern "C"
}  // namespace shrom

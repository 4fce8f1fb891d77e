#include <shrom/geometry/level_set.hpp>
#include <shrom/interpolation.hpp>
#include <shrom/io/text.hpp>
#include <shrom/prediction.hpp>
#include <shrom/shrom.h>
#include <shrom/shrom.hpp>

// NOLINTBEGIN(readability-identifier-naming)
struct shrom_shapes : shrom::Shapes {};
struct shrom_model : shrom::Model {};
struct shrom_workspace : shrom::Workspace {
  shrom::Shape traced;
};
// NOLINTEND(readability-identifier-naming)

namespace shrom {
namespace {

// Of fixed size, so that reporting a lack of memory needs none.
thread_local std::array<char, 2048> last_message;

shrom_status fail_with(shrom_status status, std::string_view message) {
  last_message[message.copy(last_message.data(), last_message.size() - 1)] = '\0';
  return status;
}

/// Runs `work`, and turns whatever it throws into a status and a message.
template <class Work>
shrom_status guarded(const Work& work) {
  try {
    work();
    return SHROM_OK;
  } catch (const InputError& error) {
    return fail_with(SHROM_BAD_INPUT, error.what());
  } catch (const Cancelled& error) {
    return fail_with(SHROM_CANCELLED, error.what());
  } catch (const std::bad_alloc&) {
    return fail_with(SHROM_OUT_OF_MEMORY, "out of memory");
  } catch (const std::exception& error) {
    return fail_with(SHROM_FAILED, error.what());
  }
}

/// The pointer, which must not be null.
template <class T>
T* needed(T* pointer, const char* name) {
  require(pointer != nullptr, "the argument '", name, "' is null");
  return pointer;
}

/// An array that may be null only if it is empty.
template <class T>
std::span<T> needed(T* pointer, Index count, const char* name) {
  require(count >= 0, "the argument '", name, "' is given a negative length");
  return {count > 0 ? needed(pointer, name) : pointer, static_cast<std::size_t>(count)};
}

template <class T>
auto needed_rows(const T* pointer, Index rows, Index columns, const char* name) {
  require(rows >= 0 && rows <= geometry::max_points * 100, "a count of ", rows, " is out of range");
  return Eigen::Map<const MatrixOf<T>>(needed(pointer, rows * columns, name).data(), rows, columns);
}

/// Gives the caller a new handle on what `make` returns.
template <class Handle, class Make>
shrom_status hand_out(Handle** handle, const Make& make) {
  return guarded([&] {
    Handle*& place = *needed(handle, "for the result");
    place = new Handle{make()};
  });
}

ShapeView from_c(const shrom_shape* given) {
  const shrom_shape& shape = *needed(given, "shape");
  require(shape.bodies >= 0 && shape.bodies <= geometry::max_bodies, "a shape must have from 0 to ",
          geometry::max_bodies, " bodies, not ", shape.bodies);
  const std::span offsets = needed(shape.offsets, shape.bodies + 1, "shape.offsets");
  require(offsets.front() >= 0 && std::ranges::is_sorted(offsets), "a shape's offsets must ascend from 0 or more");
  return {reinterpret_cast<const geometry::Point*>(needed(shape.points, offsets.back(), "shape.points").data()),
          offsets};
}

shrom_shape to_c(ShapeView shape) {
  return {reinterpret_cast<const double*>(shape.points), shape.offsets.data(), shape.bodies()};
}

Pose from_c(const shrom_pose& pose) { return {{pose.x, pose.y}, pose.size, pose.angle}; }
shrom_pose to_c(const Pose& pose) { return {pose.position.x(), pose.position.y(), pose.size, pose.angle}; }

Execution from_c(const shrom_execution* given) {
  if (given == nullptr) return {};
  require(given->threads >= 0 && given->threads <= 1024, "threads must be from 0 to 1024, not ", given->threads);
  if (given->progress == nullptr) return {given->threads};
  return {given->threads, [given](const Progress& now) {
            return given->progress(given->user, std::string(now.stage).c_str(), now.done, now.total) != 0;
          }};
}

Shape trace_field(const shrom_field& field) {
  geometry::check_image_size(field.ny, field.nx);
  const Index stride = field.stride == 0 ? field.nx : field.stride;
  require(stride >= field.nx, "the field's stride, ", stride, ", is less than nx, ", field.nx);
  const geometry::Point origin(field.x0, field.y0);
  const geometry::Point spacing(field.dx, field.dy);
  require(origin.allFinite() && spacing.allFinite() && (spacing.array() != 0.0).all(),
          "the field's origin and spacing must be finite, and dx and dy not 0");
  const Eigen::Map<const Matrix, 0, Eigen::OuterStride<>> values(needed(field.values, "field.values"), field.ny,
                                                                 field.nx, Eigen::OuterStride<>(stride));
  // The level is taken off and the scale taken out in double precision, so that the field may be in any units.
  const auto heights = values.array() - field.level;
  require(heights.allFinite(), "the field or its level has a value that is not finite");
  const double scale = std::max(heights.abs().maxCoeff(), 1e-300) * (field.inside_below != 0 ? -1 : 1);
  Shape shape = geometry::trace_level(MatrixF((heights / scale).cast<float>()), 0.0F, geometry::Holes::keep);
  for (geometry::Point& point : shape.points) point = origin + point.cwiseProduct(spacing);
  return shape;
}

}  // namespace

// A function with C linkage is the same function in whichever namespace it is defined.
extern "C" {

const char* shrom_version() { return version(); }
const char* shrom_message() { return last_message.data(); }

shrom_status shrom_shapes_new(shrom_shapes** shapes) {
  return hand_out(shapes, [] { return Shapes(); });
}

shrom_status shrom_shapes_read(const char* path, shrom_shapes** shapes) {
  return hand_out(shapes, [&] { return io::read_shapes(needed(path, "path")); });
}

shrom_status shrom_shapes_write(const shrom_shapes* shapes, const char* path) {
  return guarded([&] { io::write_shapes(needed(path, "path"), *needed(shapes, "shapes")); });
}

void shrom_shapes_free(shrom_shapes* shapes) { delete shapes; }

shrom_status shrom_shapes_add(shrom_shapes* shapes, const shrom_shape* shape) {
  return guarded([&] {
    require(
        needed(shapes, "shapes")->id.empty() && !shapes->are_described(),
        "the set has ids, times or parameters, which a further shape would lack; add all shapes to a new set first");
    const ShapeView view = from_c(shape);
    geometry::check_limits(view);
    shapes->add(Shape(view));  // A copy, since the view may be of this very set.
  });
}

shrom_status shrom_shapes_set_times(shrom_shapes* shapes, const double* times, const ptrdiff_t* sequences) {
  return guarded([&] {
    const std::span given = needed(times, needed(shapes, "shapes")->size(), "times");
    shapes->time.assign(given.begin(), given.end());
    shapes->sequence.clear();
    for (Index i = 0; sequences != nullptr && i < shapes->size(); ++i) shapes->sequence.push_back(text(sequences[i]));
  });
}

shrom_status shrom_shapes_set_parameters(shrom_shapes* shapes, const char* names, const double* values) {
  return guarded([&] {
    std::vector<std::string> list;
    for (const std::string_view part : split(needed(names, "names"), ',')) {
      const std::string name(io::trim(part));
      require(!name.empty() && name != "time" && std::ranges::count(list, name) == 0,
              "parameters need names that differ from each other and from 'time', not '", names, "'");
      list.push_back(name);
    }
    const Index count = needed(shapes, "shapes")->size();
    shapes->parameters = needed_rows(values, count, std::ssize(list), "values");
    shapes->parameter_names = std::move(list);
  });
}

ptrdiff_t shrom_shapes_count(const shrom_shapes* shapes) { return shapes != nullptr ? shapes->size() : 0; }

shrom_status shrom_shapes_get(const shrom_shapes* shapes, ptrdiff_t index, shrom_shape* shape) {
  return guarded([&] {
    const Index count = needed(shapes, "shapes")->size();
    require(index >= 0 && index < count, "there is no shape ", index, " among ", count, ", which count from 0");
    *needed(shape, "shape") = to_c((*shapes)[index]);
  });
}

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
ptrdiff_t shrom_model_parameters(const shrom_model* model) {
  return model != nullptr && model->parameter_map ? std::ssize(model->parameter_map->names) : 0;
}

const char* shrom_model_parameter_name(const shrom_model* model, ptrdiff_t index) {
  return index >= 0 && index < shrom_model_parameters(model) ? model->parameter_map->names[index].c_str() : nullptr;
}

shrom_status shrom_workspace_new(shrom_workspace** workspace) {
  return hand_out(workspace, [] { return Workspace(); });
}

void shrom_workspace_free(shrom_workspace* workspace) { delete workspace; }

shrom_status shrom_trace_field(const shrom_field* field, shrom_workspace* workspace, shrom_shape* shape) {
  return guarded([&] {
    Shape& traced = needed(workspace, "workspace")->traced;
    traced = trace_field(*needed(field, "field"));
    *needed(shape, "shape") = to_c(traced);
  });
}

shrom_status shrom_encode(const shrom_model* model, const shrom_shape* shape, shrom_workspace* workspace, float* code,
                          shrom_pose* pose) {
  return guarded([&] {
    const std::span z = needed(code, needed(model, "model")->dimension(), "code");
    const Pose found = model->encode(from_c(shape), z, *needed(workspace, "workspace"));
    if (pose != nullptr) *pose = to_c(found);
  });
}

shrom_status shrom_decode(const shrom_model* model, const float* code, const shrom_pose* pose,
                          shrom_workspace* workspace, shrom_shape* shape) {
  return guarded([&] {
    const std::span z = needed(code, needed(model, "model")->dimension(), "code");
    const Pose placed = pose != nullptr ? from_c(*pose) : Pose{.size = model->typical_size};
    *needed(shape, "shape") = to_c(model->decode(z, placed, *needed(workspace, "workspace")));
  });
}

shrom_status shrom_decoder_jacobian(const shrom_model* model, const float* code, shrom_workspace* workspace,
                                    float* jacobian) {
  return guarded([&] {
    const std::span z = needed(code, needed(model, "model")->dimension(), "code");
    check_code(z, {});
    const MatrixF result = decoder_jacobian(model->codec, z, needed(workspace, "workspace")->tape);
    std::copy_n(result.data(), result.size(), needed(jacobian, "jacobian"));
  });
}

shrom_status shrom_encode_all(const shrom_model* model, const shrom_shapes* shapes, const shrom_execution* execution,
                              float* codes, shrom_pose* poses, double* distances) {
  return guarded([&] {
    const Codes found = needed(model, "model")->encode(*needed(shapes, "shapes"), from_c(execution));
    std::copy_n(found.z.data(), found.z.size(), needed(codes, found.z.size(), "codes").data());
    if (poses != nullptr) std::ranges::transform(found.poses, poses, [](const Pose& pose) { return to_c(pose); });
    if (distances != nullptr) std::ranges::copy(found.distances, distances);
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

shrom_status shrom_interpolate(const shrom_model* model, const shrom_shapes* observed, const double* times,
                               ptrdiff_t count, const char* options, const shrom_execution* execution,
                               shrom_shapes** shapes) {
  return hand_out(shapes, [&] {
    InterpolationOptions chosen;
    set_options(options_of(chosen), options != nullptr ? options : "");
    const std::span moments = needed(times, count, "times");
    return interpolate(model, *needed(observed, "observed"), {{moments.begin(), moments.end()}}, chosen,
                       from_c(execution));
  });
}

shrom_status shrom_predict(const shrom_model* model, const double* parameters, ptrdiff_t count,
                           const shrom_execution* execution, shrom_shapes** shapes, double* errors, int* outside) {
  return hand_out(shapes, [&] {
    const Index columns = std::ssize(parameter_map_of(*needed(model, "model")).names);
    Prediction prediction = predict(*model, needed_rows(parameters, count, columns, "parameters"), from_c(execution));
    if (errors != nullptr) std::ranges::copy(prediction.errors, errors);
    if (outside != nullptr) std::ranges::copy(prediction.outside, outside);
    return std::move(prediction.shapes);
  });
}

}  // extern "C"
}  // namespace shrom

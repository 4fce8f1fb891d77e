// The same jobs through C++ and through C.

#include <shrom/shrom.h>
#include <shrom/shrom.hpp>

#include "benchmarks.hpp"

namespace shrom::cli {
namespace {

void check(shrom_status status) { require(status == SHROM_OK, shrom_message()); }

/// A model and some shapes, as each interface holds them.
struct Subjects {
  Model model;
  Shapes shapes;
  shrom_model* c_model = nullptr;
  shrom_shapes* c_shapes = nullptr;
  shrom_workspace* c_workspace = nullptr;

  explicit Subjects(std::span<const std::filesystem::path> paths)
      : model(Model::load(paths[0])), shapes(io::read_shapes(paths[1])) {
    check(shrom_model_load(paths[0].c_str(), &c_model));
    check(shrom_shapes_read(paths[1].c_str(), &c_shapes));
    check(shrom_workspace_new(&c_workspace));
  }
  Subjects(const Subjects&) = delete;
  Subjects& operator=(const Subjects&) = delete;
  ~Subjects() {
    shrom_workspace_free(c_workspace);
    shrom_shapes_free(c_shapes);
    shrom_model_free(c_model);
  }
};

void run_outline(Call& call) {
  const Subjects s(call.parse({}, 2, 2));
  const Index count = std::min<Index>(s.shapes.size(), 200);  // The same as the peer's timer takes.
  MatrixF codes(count, s.model.dimension());
  const auto time = [&](const char* name, const auto& work) {
    const double seconds = typical_seconds([&] {
      for (Index i = 0; i < count; ++i) work(i);
    });
    call.json.set(name, 1e6 * seconds / static_cast<double>(count));
  };

  call.json.set("peer", "shrom");
  shrom_shape shape{};
  time("encode_us", [&](Index i) {
    check(shrom_shapes_get(s.c_shapes, i, &shape));
    check(shrom_encode(s.c_model, &shape, s.c_workspace, &codes(i, 0), nullptr));
  });
  time("decode_us", [&](Index i) { check(shrom_decode(s.c_model, &codes(i, 0), nullptr, s.c_workspace, &shape)); });
  std::vector<float> jacobian(s.model.representation.width() * codes.cols());
  time("jacobian_us",
       [&](Index i) { check(shrom_decoder_jacobian(s.c_model, &codes(i, 0), s.c_workspace, jacobian.data())); });

  Workspace workspace;
  time("cpp_encode_us", [&](Index i) { s.model.encode(s.shapes[i], row_span(codes, i), workspace); });
  time("cpp_decode_us", [&](Index i) { s.model.decode(row_span(codes, i), {}, workspace); });
  time("cpp_jacobian_us", [&](Index i) { (void)decoder_jacobian(s.model.codec, row_span(codes, i), workspace.tape); });
  conclude(call);
}

void run_interfaces(Call& call) {
  std::string settings;
  const auto paths =
      call.parse({{"Options", {option("fit", settings, "'NAME=VALUE ...'", "the options of the fit")}}}, 2, 2);
  const Subjects s(paths);
  const Execution execution{call.execution().threads};
  const shrom_execution c_execution{execution.threads};
  // A job in C leaves any shapes that it makes in its argument.
  const auto time = [&](const char* name, const std::function<void()>& in_cpp,
                        const std::function<shrom_status(shrom_shapes**)>& in_c) {
    const auto and_free = [&] {
      shrom_shapes* made = nullptr;
      check(in_c(&made));
      shrom_shapes_free(made);
    };
    call.json.set(name, Json().set("cpp", seconds_of(in_cpp)).set("c", seconds_of(and_free)));
  };

  time(
      "read", [&] { (void)io::read_shapes(paths[1]); },
      [&](shrom_shapes** made) { return shrom_shapes_read(paths[1].c_str(), made); });
  time(
      "fit", [&] { (void)fit(s.shapes, parse_options(settings), {execution}); },
      [&](shrom_shapes** /*made*/) {
        shrom_model* model = nullptr;
        const shrom_status status = shrom_fit(s.c_shapes, settings.c_str(), nullptr, nullptr, &c_execution, &model);
        shrom_model_free(model);
        return status;
      });
  Codes codes;
  time(
      "encode", [&] { codes = s.model.encode(s.shapes, execution); },
      [&](shrom_shapes** /*made*/) {
        return shrom_encode_all(s.c_model, s.c_shapes, &c_execution, codes.z.data(), nullptr, codes.distances.data());
      });
  time(
      "decode", [&] { (void)s.model.decode(codes, execution); },
      [&](shrom_shapes** made) {
        return shrom_decode_all(s.c_model, codes.z.data(), nullptr, codes.z.rows(), &c_execution, made);
      });
  if (s.shapes.time.empty()) {
    const std::vector<double> times = upsample(s.shapes, 2).time;
    time(
        "interpolate", [&] { (void)interpolate(s.model, s.shapes, {times}, {}, execution); },
        [&](shrom_shapes** made) {
          return shrom_interpolate(s.c_model, s.c_shapes, times.data(), std::ssize(times), nullptr, &c_execution, made);
        });
  }
  if (s.model.parameter_map) {
    const Matrix parameters = parameters_with_time(s.shapes);
    time(
        "predict", [&] { (void)predict(s.model, parameters, execution); },
        [&](shrom_shapes** made) {
          return shrom_predict(s.c_model, parameters.data(), parameters.rows(), &c_execution, made, nullptr, nullptr);
        });
  }
  conclude(call);
}

}  // namespace

const Command outline_command{"outline", "MODEL SHAPES", "time one outline to its code, and back",
                              "In microseconds, on one thread, through C and through C++.", run_outline};
const Command interfaces_command{
    "interfaces", "MODEL SHAPES", "time whole jobs through C++ and through C",
    "In seconds, once each. The model is one of these shapes. Shapes without times are interpolated as one film.",
    run_interfaces};

}  // namespace shrom::cli

#pragma once

#include <shrom/bridge.hpp>
#include <shrom/campaign.hpp>
#include <shrom/codec.hpp>
#include <shrom/io/table.hpp>
#include <shrom/landmarks.hpp>
#include <shrom/options.hpp>
#include <shrom/outcomes.hpp>
#include <shrom/parameter_map.hpp>
#include <shrom/summary.hpp>
#include <shrom/workspace.hpp>

namespace shrom {

/// The version of the model file that this release writes, and the newest that it reads.
inline constexpr Index model_format = 2;

[[nodiscard]] const char* version();

struct RunKriging;

/// Shapes in the latent, one a row. An empty frame has a row of NaN.
struct Codes {
  MatrixF z;
  std::vector<Pose> poses;        ///< May be empty, for the corpus's typical size at the origin.
  std::vector<double> distances;  ///< From each shape to the corpus, in radians. Decoding does not read it.
  std::vector<std::string> id;    ///< May be empty.
  std::vector<LeftOut> left_out;  ///< What each code does not hold of its shape. Decoding does not read it.

  [[nodiscard]] bool is_empty(Index row) const { return z.row(row).array().isNaN().all(); }
};

struct EncodeOptions {
  bool keep_going = false;  ///< Gives a shape that cannot be encoded an empty row and a notice, in place of an error.
};

[[nodiscard]] std::vector<Option> options_of(EncodeOptions& options);

/// Throws InputError unless a shape can be decoded from these.
void check_code(std::span<const float> code, const Pose& pose);

/// shapes <-> Representation <-> features and pose <-> Codec <-> latent.
/// No call changes a model, so any number of threads may share one.
struct Model {
  FitOptions options;
  Representation representation;
  Codec codec;
  Landmarks landmarks;
  std::optional<Bridge> bridge;
  std::optional<ParameterMap> parameter_map;
  std::shared_ptr<const RunKriging>
      kriging;  ///< The runs that it keeps, for forecasts and for predictions. May be null.
  ParameterSpace
      parameters;   ///< What it predicts from, with time last if the corpus had it. Empty if it cannot predict.
  RowF latent_low;  ///< The box that holds all but the outermost 1% of the corpus's codes, along each axis.
  RowF latent_high;
  double typical_size = 1.0;
  geometry::Domain domain;  ///< That of the corpus, which decoded and predicted shapes get too.
  Summary summary;
  /// The content hashes of the shapes that the fit held out and has no copy of in training, in order. Models of format
  /// version 1 have none.
  std::optional<std::vector<Index>> held_out_hashes;
  std::optional<Outcomes> outcomes;  ///< Of the runs, for sweeps and for designs by wants.

  /// Throws InputError if the file is damaged, is no model, or is of a newer version.
  [[nodiscard]] static Model load(const std::filesystem::path& path);
  /// Whether the file is meant as a model, by its name or its content. It may still be damaged.
  [[nodiscard]] static bool is_file(const std::filesystem::path& path);
  /// Replaces the file only once the new one is whole.
  void save(const std::filesystem::path& path) const;

  [[nodiscard]] Index dimension() const { return codec.dimension(); }
  /// Whether the corpus was traced from images.
  [[nodiscard]] bool y_points_down() const {
    return summary.figures.contains("pixel_size") || summary.figures.contains("y_down");
  }

  /// Whether the fit held this very shape out.
  [[nodiscard]] bool held_out(ShapeView shape) const;

  /// Throws InputError, naming the shape, if one has contours but no area, or is too crowded for one code.
  [[nodiscard]] Codes encode(const Shapes& shapes, const Execution& execution = {},
                             const EncodeOptions& how = {}) const;
  /// Codes far outside the corpus's get a notice.
  [[nodiscard]] Shapes decode(const Codes& codes, const Execution& execution = {}) const;

  /// Writes dimension() numbers to `code`. Small, far bodies are left out of code and pose if the model can make
  /// nothing of the shape with them; the workspace's `left_out` then says so. `pixel` is that of the shape's image, if
  /// known.
  Pose encode(ShapeView shape, std::span<float> code, Workspace& workspace, double pixel = 0.0) const;
  /// The result lies in the workspace, until its next use.
  const Shape& decode(std::span<const float> code, const Pose& pose, Workspace& workspace) const;

  /// A lattice over the first two axes of the latent box, row by row from the top left. Any other coordinates are
  /// at the middle of the box.
  [[nodiscard]] Codes grid(Index columns, Index rows) const;
};

/// codes.csv, as docs/commands.md describes it.
void write_codes(const std::filesystem::path& path, const Codes& codes, int threads = 0);
[[nodiscard]] Codes read_codes(const std::filesystem::path& path, const Model& model,
                               const io::TableOptions& format = {});

}  // namespace shrom

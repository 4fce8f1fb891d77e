#include <shrom/core/parallel.hpp>
#include <shrom/geometry/clean.hpp>
#include <shrom/model.hpp>

#include "model/encoding.hpp"
#include "training/corpus.hpp"

namespace shrom {
namespace {

/// A network's output overflows long before a float's input does.
constexpr float largest_code = 1e6F;

template <class Test>
std::vector<Index> rows_where(Index count, const Test& test) {
  std::vector<Index> rows = core::iota(count);
  std::erase_if(rows, std::not_fn(test));
  return rows;
}

void tell_of_losses(const Shapes& shapes, const Codes& codes, const Execution& execution) {
  const std::vector<Index> empty = rows_where(shapes.size(), [&](Index i) { return codes.is_empty(i); });
  if (!empty.empty()) {
    const Index first = empty[0];
    execution.tell_of(
        empty, "empty-codes",
        text(shapes.place(first), shapes[first].bodies() > 0 ? " cannot be encoded" : " has no body",
             ", so its row is empty", empty.size() > 1 ? text("; so are ", empty.size() - 1, " more") : ""));
  }
  const auto lack_bodies = rows_where(shapes.size(), [&](Index i) { return codes.left_out[i].bodies > 0; });
  execution.tell_of(lack_bodies, "bodies-left-out",
                    text(lack_bodies.size(), " codes leave out small or far bodies; bodies_left_out counts them"));
  const auto lack_holes = rows_where(shapes.size(), [&](Index i) { return codes.left_out[i].holes > 0; });
  execution.tell_of(lack_holes, "holes-left-out",
                    text(lack_holes.size(), " codes leave out holes; holes_left_out counts them"));
}

/// A code is far if it lies outside the latent box by more than half of the box's side.
void tell_of_far_codes(const Model& model, const Codes& codes, const Execution& execution) {
  const RowF margin = (model.latent_high - model.latent_low) / 2;
  const RowF lowest = model.latent_low - margin;
  const RowF highest = model.latent_high + margin;
  const std::vector<Index> far = rows_where(codes.z.rows(), [&](Index i) {
    return (codes.z.row(i).array() < lowest.array() || codes.z.row(i).array() > highest.array()).any();
  });
  execution.tell_of(far, "far-codes",
                    text(far.size(), " codes lie far outside the corpus's; their outlines are guesses"));
}

}  // namespace

std::vector<Option> options_of(EncodeOptions& options) {
  return {option("keep-going", options.keep_going, "give a shape without area, or with too many bodies, an empty row")};
}

void check_code(std::span<const float> code, const Pose& pose) {
  for (const float z : code)
    require(std::abs(z) <= largest_code, "each z must be a number within +-1e6, and one is ", z);
  require(pose.position.allFinite() && std::isfinite(pose.angle), "position and angle must be finite");
  require(pose.size > 0.0 && std::isfinite(pose.size), "size must be positive, not ", pose.size);
}

const char* version() { return SHROM_VERSION; }

bool Model::held_out(ShapeView shape) const {
  return held_out_hashes && std::ranges::binary_search(*held_out_hashes, content_hash(shape));
}

Codes Model::encode(const Shapes& shapes, const Execution& execution, const EncodeOptions& how) const {
  const auto gets_code = [&](ShapeView shape) {
    if (!how.keep_going) return shape.bodies() > 0;
    return geometry::has_body(shape) && !representation.is_too_crowded(shape);
  };
  constexpr double none = std::numeric_limits<double>::quiet_NaN();
  Codes codes{MatrixF::Constant(shapes.size(), dimension(), none),
              std::vector<Pose>(shapes.size(), {{none, none}, none, none}), std::vector<double>(shapes.size(), none),
              shapes.id, std::vector<LeftOut>(shapes.size())};
  // In parts, since features take far more memory than codes. Elastic codes are slow, and each part shows progress.
  const Index part = codec.elastic ? 512 : 16384;
  for (Index first = 0; first < shapes.size(); first += part) {
    execution.report("encoding", first, shapes.size());
    std::vector<Index> rows;
    for (Index i = first; i < std::min(shapes.size(), first + part); ++i) {
      if (gets_code(shapes[i])) rows.push_back(i);
    }
    const Encoding encoding = encode_shapes(representation, codec, shapes, rows, execution.threads);
    const auto nearest = codec.elastic ? std::vector<Index>() : landmarks.nearest(encoding.features, execution.threads);
    core::parallel_blocks(std::ssize(rows), 256, execution.threads, [&](Index begin, Index end) {
      for (Index k = begin; k < end; ++k) {
        codes.z.row(rows[k]) = encoding.z.row(k);
        codes.poses[rows[k]] = encoding.poses[k];
        codes.left_out[rows[k]] = encoding.left_out[k];
        codes.distances[rows[k]] = codec.elastic ? encoding.elastic_distances[k]
                                                 : representation.geodesic(row_span(encoding.features, k),
                                                                           row_span(landmarks.features, nearest[k]));
      }
    });
  }
  execution.report("encoding", shapes.size(), shapes.size());
  if (execution.notice) tell_of_losses(shapes, codes, execution);
  return codes;
}

Shapes Model::decode(const Codes& codes, const Execution& execution) const {
  std::vector<Pose> poses = codes.poses;
  if (poses.empty()) poses.assign(codes.z.rows(), {.size = typical_size});
  require(std::ssize(poses) == codes.z.rows() && (codes.id.empty() || codes.id.size() == poses.size()),
          "there must be as many poses and ids as codes, or none");
  for (Index i = 0; i < codes.z.rows(); ++i) {
    if (codes.is_empty(i)) continue;
    with_place([&] { return text("shape ", codes.id.empty() ? std::to_string(i) : codes.id[i]); },
               [&] { check_code(row_span(codes.z, i), poses[i]); });
  }
  MatrixF features = shrom::decode(codec, codes.z, execution.threads);
  for (Index i = 0; i < codes.z.rows(); ++i) {
    if (std::isnan(codes.z(i, 0))) features(i, 0) = codes.z(i, 0);
  }
  Shapes shapes = representation.to_shapes(features, poses, execution);
  shapes.id = codes.id;
  shapes.domain() = domain;
  shapes.y_down = y_points_down();
  if (execution.notice) tell_of_far_codes(*this, codes, execution);
  return shapes;
}

Pose Model::encode(ShapeView shape, std::span<float> code, Workspace& workspace, double pixel) const {
  require(std::ssize(code) == dimension(), "the model's codes have ", dimension(), " numbers, not ", code.size());
  return encode_shape(representation, codec, shape, pixel, code, workspace);
}

const Shape& Model::decode(std::span<const float> code, const Pose& pose, Workspace& workspace) const {
  require(std::ssize(code) == dimension(), "the model's codes have ", dimension(), " numbers, not ", code.size());
  check_code(code, pose);
  workspace.tape.clear();
  return representation.to_shape(codec.decode(workspace.tape.constant(as_row(code))).value.span(0), pose,
                                 *workspace.geometry);
}

Codes Model::grid(Index columns, Index rows) const {
  require(columns >= 1 && rows >= 1 && columns <= 1'000'000 / rows, "a grid must have from 1 to a million nodes");
  const auto along = [&](Index coordinate, Index node, Index nodes) {
    const float part = nodes > 1 ? static_cast<float>(node) / static_cast<float>(nodes - 1) : 0.5F;
    return std::lerp(latent_low[coordinate], latent_high[coordinate], part);
  };
  Codes codes{((latent_low + latent_high) / 2).replicate(columns * rows, 1)};
  for (Index i = 0; i < codes.z.rows(); ++i) {
    codes.z(i, 0) = dimension() > 1 ? along(0, i % columns, columns) : along(0, i, columns * rows);
    if (dimension() > 1) codes.z(i, 1) = along(1, rows - 1 - i / columns, rows);
  }
  return codes;
}

}  // namespace shrom

#pragma once

#include <shrom/geometry/domain.hpp>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace shrom::geometry {

/// A column of text with one entry a shape.
struct Note {
  std::string name;
  std::vector<std::string> values;
};

/// What is known about each shape besides its outline. Each member is empty, or has one entry a shape.
struct Attributes {
  std::vector<std::string> id;
  std::vector<std::string> label;
  std::vector<std::string> sequence;  ///< The shot or track that a frame belongs to.
  std::vector<double> time;
  Matrix parameters;  ///< Shapes x parameter_names; NaN where a value is missing.
  std::vector<std::string> parameter_names;
  std::vector<Note> notes;  ///< Any other text that came with the shapes.

  /// Whether more than names is known.
  [[nodiscard]] bool are_described() const {
    return !(label.empty() && sequence.empty() && time.empty() && parameter_names.empty() && notes.empty());
  }

  /// The attributes of the listed shapes, in the listed order.
  [[nodiscard]] Attributes select(std::span<const Index> shapes) const;
};

/// A corpus. Its arrays are those of the shapes file in docs/formats.md.
struct Shapes : Attributes, Domain {
  std::vector<Point> points;
  std::vector<Index> contour_offsets{0};  ///< Into points.
  std::vector<Index> shape_offsets{0};    ///< Into contour_offsets.

  std::optional<double> pixel_size;   ///< The side of a pixel, if the outlines were traced from images.
  std::optional<Box> frame_bounds;    ///< What the camera saw.
  std::string source;                 ///< Where the shapes were read from. For messages; never stored.
  std::vector<std::uint8_t> contact;  ///< Empty, or as in ShapeView.
  bool y_down = false;                ///< Whether y points down although the outlines are not pixel data themselves.

  [[nodiscard]] Domain& domain() { return *this; }
  [[nodiscard]] const Domain& domain() const { return *this; }

  [[nodiscard]] Index size() const { return std::ssize(shape_offsets) - 1; }
  [[nodiscard]] ShapeView operator[](Index i) const {
    return {points.data(),
            {contour_offsets.data() + shape_offsets[i], contour_offsets.data() + shape_offsets[i + 1] + 1},
            contact.size() == points.size() ? contact.data() : nullptr};
  }

  /// As it does in images.
  [[nodiscard]] bool y_points_down() const { return y_down || pixel_size.has_value(); }

  /// How many shapes make a task for one thread: fewer, the more points they have.
  [[nodiscard]] Index shapes_a_task() const {
    return std::clamp<Index>(16384 * size() / (std::ssize(points) + 1), 1, 64);
  }

  /// Appends a shape's outline. Its attributes are the caller's to append.
  void add(ShapeView shape);
  /// Replaces each shape's outline by change(outline), and keeps all else.
  void change_outlines(const std::function<Shape(ShapeView)>& change);
  /// Takes over what holds for all of the other's shapes, from the pixel to the direction of y.
  void set_scene(const Shapes& other);
  /// The listed shapes with their attributes, in the listed order.
  [[nodiscard]] Shapes select(std::span<const Index> shapes) const;
  /// The same, but shapes that were known by their position keep it as their id.
  [[nodiscard]] Shapes select_named(std::span<const Index> shapes) const;

  /// The shape's id, or else its position from 0.
  [[nodiscard]] std::string name(Index i) const;
  /// Those of all shapes.
  [[nodiscard]] std::vector<std::string> names() const;
  /// "SOURCE: " or nothing, to begin a message with.
  [[nodiscard]] std::string heading() const { return source.empty() ? "" : source + ": "; }

  /// "SOURCE: shape NAME", to begin a message with.
  [[nodiscard]] std::string place(Index i) const;
  /// The shapes of each sequence in order of time, with the sequences in order of first appearance. Shapes without
  /// sequences make up one.
  [[nodiscard]] std::vector<std::vector<Index>> sequences() const;
};

/// Makes each body a shape, with its holes and its frame's attributes. It is named FRAME:CONTOUR.
[[nodiscard]] Shapes split_bodies(const Shapes& frames);

}  // namespace shrom::geometry

#include "outputs.hpp"

#include <iomanip>

namespace shrom::cli {
namespace {

std::array<double, 4> edges_of(const geometry::Box& box) {
  return {box.low.x(), box.low.y(), box.high.x(), box.high.y()};
}

void say_layout(Call& call, const std::filesystem::path& path, const io::FieldLayout& layout) {
  constexpr int digits = 10;  // Far finer than a cell, and short enough to copy.
  std::vector<std::string> edges;
  for (const double edge : edges_of(layout.box)) edges.push_back(text(std::setprecision(digits), edge));
  const std::string box = joined(edges, ",");
  call.say(text("The grid has ", layout.nx, " x ", layout.ny, " cells in the box ", box, ". Reading ", path.string(),
                " with option `field-box=", box, "` restores the coordinates."));
}

io::WrittenShapes write_for(Call& call, const std::filesystem::path& path, const geometry::Shapes& shapes,
                            io::WriteOptions options) {
  options.guard = &call.guard();
  options.execution = call.execution();
  return io::write_shapes(path, shapes, options);
}

}  // namespace

Option Outputs::file_option(Call& call, std::string_view what, bool optional) {
  return call.output_option(text(what, ": ", io::shapes_extensions), optional);
}

OptionGroup Outputs::options() { return {"Writing a field to .npy (see docs/exporting.md)", options_of(options_)}; }

void Outputs::check(const Call& call) const { io::check_shapes_output(call.output(), options_); }

void Outputs::deliver(Call& call, const geometry::Shapes& shapes) const {
  const auto [files, field] = write_for(call, call.output(), shapes, options_);
  if (shapes.are_described() && io::extension_of(call.output()) == ".txt")
    call.notice("A .txt file holds the points alone; .csv and .npz keep labels, times and parameters too.");

  const Index count = files.size() > 1 ? std::ssize(files) : shapes.size();
  call.json.set("shapes", count).set("output", call.output().string()).set("files", files.size());
  const std::string place =
      files.size() > 1 ? text(files.front().string(), " ... ", files.back().string()) : call.output().string();
  call.say(text("Wrote ", count, count == 1 ? " shape to " : " shapes to ", place, "."));
  if (!field) return;
  call.json.set("cells", std::array{field->nx, field->ny}).set("grid_box", edges_of(field->box));
  say_layout(call, call.output(), *field);
}

void Outputs::write_beside(Call& call, const std::filesystem::path& path, const geometry::Shapes& shapes) const {
  const bool is_alike = io::extension_of(path) == io::extension_of(call.output());
  const io::WrittenShapes written = write_for(call, path, shapes, is_alike ? options_ : io::WriteOptions());
  if (written.field) say_layout(call, path, *written.field);
}

}  // namespace shrom::cli

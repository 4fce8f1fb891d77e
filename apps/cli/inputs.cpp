#include "inputs.hpp"

#include "formats/formats.hpp"

namespace shrom::cli {
namespace {

std::filesystem::path overlay_path(const std::filesystem::path& folder, std::string name) {
  std::ranges::replace(name, '/', '+');
  std::ranges::replace(name, ':', '@');
  return folder / name.append(io::overlay_suffix);
}

}  // namespace

OptionGroup table_options(io::TableOptions& format) { return {"Reading", options_of(format)}; }

OptionGroup Inputs::options() {
  OptionGroup group{"Reading (see docs/importing.md)", options_of(options_)};
  group.options.push_back(
      option("overlay", overlay_, "FOLDER",
             "write each image there, with kept bodies in green, others in red, apparatus in blue"));
  return group;
}

geometry::Shapes Inputs::read(Call& call, std::span<const std::filesystem::path> paths) {
  for (const io::SideFile& side : options_.tables) call.will_read(side.path);
  options_.guard = &call.guard();
  options_.decoders = formats::decoders();
  options_.execution = call.execution();
  if (!overlay_.empty()) {
    io::make_folder(overlay_);
    options_.traced = [this, &call](const std::string& name, const geometry::Image& image,
                                    const geometry::Tracing& tracing) {
      const std::filesystem::path path = overlay_path(overlay_, name);
      // A command may read one file twice, as rows and as columns.
      if (!call.guard().is_output(path)) call.will_write(path);
      formats::write_overlay(path, image, tracing);
    };
  }
  return io::read_shapes(paths, options_);
}

}  // namespace shrom::cli

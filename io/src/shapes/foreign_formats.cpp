// Formats that users bring, and that a library in Python reads in one call.

#include "shapes/formats.hpp"

#include <algorithm>

namespace shrom::io {
namespace {

struct ForeignFormat {
  std::string_view name;
  std::string_view reader;      // In Python.
  std::string_view extensions;  // Each with a space behind it.
  std::string_view beginning;   // In lower case; empty if it has none of its own.
};

constexpr ForeignFormat foreign_formats[] = {
    {"VTK", "meshio or PyVista", ".vtk .vtp .vtu .vti .pvd ", "# vtk datafile"},
    {"GeoJSON or other JSON", "Shapely or json", ".geojson .json ", "{"},
    {"TPS", "ktch", ".tps ", "lm="},
    {"a shapefile", "GeoPandas", ".shp .gpkg ", ""},
    {"ImageJ's ROI", "roifile", ".roi ", "iout"},
    {"a mesh", "meshio", ".stl .ply .obj .msh ", ""},
    {"a drawing", "svgpathtools or ezdxf", ".svg .dxf ", ""},
    {"MATLAB's", "scipy.io.loadmat", ".mat ", "matlab "},
};

/// A single zone of ordered points is a table with titles. Elements and blocks are not.
bool is_tecplot_mesh(std::string head) {
  std::erase(head, ' ');
  const bool has_zone = head.starts_with("zone") || head.find("\nzone") != std::string::npos;
  return has_zone && std::ranges::any_of(std::array{"zonetype=fe", "f=fe", "=block"},
                                         [&](const char* mark) { return head.find(mark) != std::string::npos; });
}

[[noreturn]] void advise(std::string_view name, std::string_view reader) {
  no_shapes("its format is ", name, ", which SHROM does not read; read it in Python with ", reader,
            ", and save the outlines with numpy.savez as docs/formats.md shows");
}

}  // namespace

void refuse_foreign_format(std::string_view head, std::string_view extension) {
  const std::string start = lower_case(trim(head));
  for (const auto& [name, reader, extensions, beginning] : foreign_formats) {
    const bool is_named_so = !extension.empty() && extensions.find(text(extension, " ")) != std::string_view::npos;
    if (is_named_so || (!beginning.empty() && start.starts_with(beginning))) advise(name, reader);
  }
  if (extension == ".plt" || is_tecplot_mesh(start)) advise("Tecplot's", "meshio or PyVista");
}

}  // namespace shrom::io

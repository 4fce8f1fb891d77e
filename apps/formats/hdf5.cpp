#include "formats.hpp"

#include <hdf5.h>

#include <map>
#include <mutex>

// One group a frame, such as /image_12. It has the parameters as attributes, and the bodies as data sets contour_0,
// contour_1, ... of shape (n, 1, 2) or (n, 2).

namespace shrom::formats {
namespace {

/// Owns an identifier of any kind.
class Hdf5Id {
 public:
  explicit Hdf5Id(hid_t id) : id_(id) { check(id); }
  Hdf5Id(const Hdf5Id&) = delete;
  Hdf5Id& operator=(const Hdf5Id&) = delete;
  ~Hdf5Id() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

  static void check(hid_t status) {
    require(status >= 0, "the HDF5 data is damaged or truncated, or is still being written");
  }

 private:
  hid_t id_;
};

/// The names in a group, in natural order. Links to other places are not followed.
std::vector<std::string> member_names(hid_t group) {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t* link, void* list) {
    if (link->type == H5L_TYPE_HARD) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  Hdf5Id::check(H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect, &names));
  io::sort_naturally(names);
  return names;
}

/// The attributes that are single numbers.
std::map<std::string, double> numeric_attributes(hid_t group) {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5A_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  Hdf5Id::check(H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect, &names));
  std::map<std::string, double> values;
  for (const std::string& name : names) {
    const Hdf5Id attribute(H5Aopen(group, name.c_str(), H5P_DEFAULT));
    double value = 0.0;
    const bool single = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute))) == 1;
    if (single && H5Aread(attribute, H5T_NATIVE_DOUBLE, &value) >= 0) values[name] = value;
  }
  return values;
}

void read_contour(hid_t group, const std::string& name, geometry::Shape& shape) {
  const Hdf5Id data(H5Dopen2(group, name.c_str(), H5P_DEFAULT));
  const Hdf5Id space(H5Dget_space(data));
  std::array<hsize_t, H5S_MAX_RANK> extent{};
  const int rank = H5Sget_simple_extent_dims(space, extent.data(), nullptr);
  const hssize_t points = H5Sget_simple_extent_npoints(space) / 2;
  require(rank >= 1 && extent[rank - 1] == 2, name, " must have the shape (n, 1, 2) or (n, 2)");
  const Index first = std::ssize(shape.points);
  require(points >= 0 && points <= geometry::max_points - first, name, " is past the limit of ", geometry::max_points,
          " points");
  shape.points.resize(first + points);
  Hdf5Id::check(H5Dread(data, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, shape.points.data() + first));
  shape.end_body();
}

geometry::Shape read_frame(hid_t group) {
  constexpr std::string_view prefix = "contour_";
  geometry::Shape shape;
  for (const std::string& name : member_names(group)) {
    const bool numbered =
        name.size() > prefix.size() && std::all_of(name.begin() + prefix.size(), name.end(), io::is_digit);
    if (name.starts_with(prefix) && numbered) read_contour(group, name, shape);
  }
  return shape;
}

/// The columns may be shorter than the shapes. The waveform's parameters come first, in their usual order.
void set_parameters(std::map<std::string, std::vector<double>> columns, geometry::Shapes& shapes) {
  for (auto& [name, values] : columns) values.resize(shapes.size(), NAN);
  if (auto time = columns.extract("time")) shapes.time = std::move(time.mapped());
  std::vector<std::string>& names = shapes.parameter_names;
  for (const auto& [name, values] : columns) names.push_back(name);
  std::ranges::stable_sort(
      names, {}, [](const std::string& name) { return std::string_view("V1 V2 V3 w1 w2 w3 d1 d2").find(name); });
  shapes.parameters.resize(shapes.size(), std::ssize(names));
  for (Index p = 0; p < std::ssize(names); ++p)
    shapes.parameters.col(p) = as_row(std::span(columns[names[p]])).transpose();
}

}  // namespace

/// Found by its name in formats.cpp.
extern "C" void shrom_read_hdf5(const std::filesystem::path& path, geometry::Shapes& shapes) {
  static std::mutex library;  // Most builds of it are not safe for threads.
  const std::lock_guard lock(library);
  H5dont_atexit();  // After a damaged file, its clean-up would print.
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  const Hdf5Id file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT));
  std::map<std::string, std::vector<double>> columns;
  for (const std::string& name : member_names(file)) {
    with_place([&] { return text("group ", name); },
               [&] {
                 const Hdf5Id group(H5Oopen(file, name.c_str(), H5P_DEFAULT));
                 if (H5Iget_type(group) != H5I_GROUP) return;
                 const geometry::Shape frame = read_frame(group);
                 if (frame.bodies() == 0 && !name.starts_with("image_")) return;
                 for (const auto& [parameter, value] : numeric_attributes(group)) {
                   columns[parameter].resize(shapes.size(), NAN);
                   columns[parameter].push_back(value);
                 }
                 shapes.add(frame);
                 shapes.id.push_back(name);
               });
  }
  if (shapes.points.empty()) throw io::NoShapes("it has no groups with data sets contour_0, contour_1 and so on");
  set_parameters(std::move(columns), shapes);
  const auto on_grid = [](const geometry::Point& point) { return (point.array() == point.array().round()).all(); };
  if (std::ranges::all_of(shapes.points, on_grid)) shapes.pixel_size = 1;
}

}  // namespace shrom::formats

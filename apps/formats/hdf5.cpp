#include <shrom/geometry/nesting.hpp>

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
    if (status >= 0) return;
    std::string causes;
    const auto collect = [](unsigned, const H5E_error2_t* error, void* all) {
      static_cast<std::string*>(all)->append(error->desc) += '\n';
      return 0;
    };
    H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, collect, &causes);
    const auto mentions = [&](const char* word) { return causes.find(word) != std::string::npos; };
    require(!mentions("not registered"),
            "it is compressed with a filter that this HDF5 library lacks; install that plugin, or save it with gzip");
    require(!mentions("version"), "it is in a newer version of HDF5 than this library reads (" H5_VERS_INFO
                                  "); save it with libver='earliest'");
    require(!mentions("unable to lock"), "another program has it open for writing");
    refuse("the HDF5 data is damaged or truncated, or is still being written");
  }

 private:
  hid_t id_;
};

/// The names in a group, in natural order.
std::vector<std::string> member_names(hid_t group) {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  Hdf5Id::check(H5Literate(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect, &names));
  io::sort_naturally(names);
  return names;
}

/// Only the named file is ever opened, so a link that leaves it is refused.
hid_t open_member(hid_t group, const std::string& name) {
  const Hdf5Id access(H5Pcreate(H5P_LINK_ACCESS));
  std::string other_file;
  const auto stay = [](const char*, const char*, const char* file, const char*, unsigned*, hid_t, void* found) {
    *static_cast<std::string*>(found) = file;
    return -1;
  };
  H5Pset_elink_cb(access, stay, &other_file);
  const hid_t member = H5Oopen(group, name.c_str(), access);
  require(other_file.empty(), name, " is a link into the file ", io::excerpt(other_file),
          ", and links are not followed; copy it in with h5repack --merge");
  require(member >= 0 || H5Oexists_by_name(group, name.c_str(), access) != 0, name, " is a link that leads nowhere");
  return member >= 0 ? member : H5Oopen(group, name.c_str(), access);
}

std::string read_text(hid_t attribute, hid_t type) {
  if (H5Tis_variable_str(type) > 0) {
    char* letters = nullptr;
    Hdf5Id::check(H5Aread(attribute, type, &letters));
    const std::unique_ptr<char, decltype(&H5free_memory)> owner(letters, H5free_memory);
    return letters == nullptr ? "" : letters;
  }
  std::string letters(H5Tget_size(type), '\0');
  Hdf5Id::check(H5Aread(attribute, type, letters.data()));
  return letters.substr(0, letters.find('\0'));
}

/// The attributes of the frames, by name. A column may be shorter than the shapes.
struct Columns {
  std::map<std::string, std::vector<double>> numbers;
  std::map<std::string, std::vector<std::string>> texts;
};

/// Adds the group's attributes that are single numbers or texts, as those of the given frame.
void read_attributes(hid_t group, Index frame, Columns& columns) {
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5A_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  Hdf5Id::check(H5Aiterate2(group, H5_INDEX_NAME, H5_ITER_NATIVE, nullptr, collect, &names));
  for (const std::string& name : names) {
    const Hdf5Id attribute(H5Aopen(group, name.c_str(), H5P_DEFAULT));
    double value = 0.0;
    const bool single = H5Sget_simple_extent_npoints(Hdf5Id(H5Aget_space(attribute))) == 1;
    const Hdf5Id type(H5Aget_type(attribute));
    if (single && H5Tget_class(type) == H5T_STRING) {
      columns.texts[name].resize(frame);
      columns.texts[name].push_back(io::to_utf8(io::to_utf32(read_text(attribute, type))));
    } else if (single && H5Aread(attribute, H5T_NATIVE_DOUBLE, &value) >= 0) {
      columns.numbers[name].resize(frame, NAN);
      columns.numbers[name].push_back(value);
    }
  }
}

void read_contour(hid_t group, const std::string& name, geometry::Shape& shape) {
  const Hdf5Id data(open_member(group, name));
  const Hdf5Id space(H5Dget_space(data));
  std::array<hsize_t, H5S_MAX_RANK> extent{};
  const int rank = H5Sget_simple_extent_dims(space, extent.data(), nullptr);
  const hssize_t points = H5Sget_simple_extent_npoints(space) / 2;
  std::vector<std::string> sizes(std::max(rank, 0));
  for (int k = 0; k < rank; ++k) sizes[k] = std::to_string(extent[k]);
  const auto long_sides =
      std::count_if(extent.begin(), extent.begin() + std::max(rank - 1, 0), [](hsize_t size) { return size > 1; });
  require(rank >= 1 && extent[rank - 1] == 2 && long_sides <= 1, name, " has the shape (", joined(sizes, ", "),
          "), and one contour has (n, 1, 2) or (n, 2)");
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
  return fill_holes(shape);  // The extractor traces a glare spot as a contour within its drop.
}

void set_texts(std::map<std::string, std::vector<std::string>> columns, geometry::Shapes& shapes) {
  for (auto& [name, values] : columns) {
    values.resize(shapes.size());
    if (name == "label") {
      shapes.label = std::move(values);
    } else if (name == "sequence") {
      shapes.sequence = std::move(values);
    } else {
      shapes.notes.push_back({name, std::move(values)});
    }
  }
}

/// The waveform's parameters come first, in their usual order.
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
  Columns columns;
  for (const std::string& name : member_names(file)) {
    with_place([&] { return text("group ", name); },
               [&] {
                 const Hdf5Id group(open_member(file, name));
                 if (H5Iget_type(group) != H5I_GROUP) return;
                 const geometry::Shape frame = read_frame(group);
                 if (frame.bodies() == 0 && !name.starts_with("image_")) return;
                 read_attributes(group, shapes.size(), columns);
                 shapes.add(frame);
                 shapes.id.push_back(name);
               });
  }
  if (shapes.points.empty()) throw io::NoShapes("it has no groups with data sets contour_0, contour_1 and so on");
  set_parameters(std::move(columns.numbers), shapes);
  set_texts(std::move(columns.texts), shapes);
  const auto on_grid = [](const geometry::Point& point) { return (point.array() == point.array().round()).all(); };
  if (std::ranges::all_of(shapes.points, on_grid)) shapes.pixel_size = 1;
}

}  // namespace shrom::formats

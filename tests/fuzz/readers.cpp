// Feeds every parser in io/ to libFuzzer. An input's first byte picks the reader. The corpus folder, which is the first
// argument, is filled with seeds at the start.

#include <shrom/io/shapes_file.hpp>

#include "support/files.hpp"

#include <array>

namespace {

using namespace shrom;

enum Reader : std::uint8_t { csv, dat, wkt, npy, npz, members, table, side_file, pattern, readers };

constexpr std::array extensions{".csv", ".dat", ".wkt", ".npy", ".npz"};
constexpr std::string_view member_break = "<member>";
constexpr std::array member_names{"points",          "contour_offsets", "shape_offsets", "id",   "time",  "parameters",
                                  "parameter_names", "pixel_size",      "frame_bounds",  "axis", "note_a"};
constexpr const char* two_triangles = "shape,x,y\na,0,0\na,1,0\na,0,1\nb,0,0\nb,2,0\nb,0,2\n";

const ScratchFolder folder;

/// An archive of the arrays between the breaks. Its checksums are right, so that the reader goes on to their meaning.
std::filesystem::path archive_of(std::string_view arrays) {
  io::ArchiveWriter writer(folder / "members.npz");
  for (const char* name : member_names) {
    const std::string_view array = arrays.substr(0, arrays.find(member_break));
    if (!array.empty()) writer.add(name, io::ArrayBytes{[&](const io::ByteSink& sink) { sink(array); }});
    arrays.remove_prefix(std::min(array.size() + member_break.size(), arrays.size()));
  }
  writer.commit();
  return folder / "members.npz";
}

void read_as_table(const std::string& content) {
  const io::Table cells(content, "table");
  static_cast<void>(cells.find("time"));
  for (Index c = 0; c < cells.columns(); ++c) {
    static_cast<void>(cells.texts(c));
    static_cast<void>(cells.numbers(c, io::Missing::allowed));
  }
}

/// Whatever is read must be whole: one attribute a shape, and offsets that stay inside the points.
void read_and_check(const std::filesystem::path& path, const io::ReadOptions& options) {
  const geometry::Shapes shapes = io::read_shapes(path, options);
  std::vector<Index> all(shapes.size());
  for (Index i = 0; i < shapes.size(); ++i) all[i] = i;
  if (shapes.select(all).points != shapes.points) std::abort();
}

void read(Reader reader, const std::string& content) {
  io::ReadOptions options;
  if (reader == table) return read_as_table(content);
  if (reader == members) return read_and_check(archive_of(content), options);
  if (reader < members) return read_and_check(folder.write(text("input", extensions[reader]), content), options);
  if (reader == side_file) options.tables = {{folder.write("side.csv", content)}};
  if (reader == pattern) options.pattern = content;
  read_and_check(folder.write("run-V1--3_t0.5.csv", two_triangles), options);
}

std::string bytes_of(const io::ArrayBytes& array) {
  std::string bytes;
  array.send([&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::string seed_members() {
  const double numbers[] = {0, 0, 4, 1, 2, 3};
  const Index contours[] = {0, 3};
  const Index shapes[] = {0, 1};
  const std::vector<std::string> names{"é"};
  const io::ArrayBytes one = io::array_bytes<double>(numbers + 2, {1});
  const io::ArrayBytes four = io::array_bytes<double>(numbers, {4});
  const io::ArrayBytes name = io::text_array_bytes(names, {1});
  std::string all;
  for (const io::ArrayBytes& array :
       {io::array_bytes<float>(numbers, {3, 2}), io::array_bytes<Index>(contours, {2}),
        io::array_bytes<Index>(shapes, {2}), name, one, one, name, one, four, four, name}) {
    all.append(bytes_of(array)) += member_break;
  }
  return all;
}

std::vector<std::pair<Reader, std::string>> seeds() {
  std::vector<std::pair<Reader, std::string>> all{
      {csv, two_triangles},
      {csv,
       "\ufeffTitle\r\n\r\nID;Frame;Body;Point;X "
       "(mm);Y;z;Label;V\r\n;;;;[mm];mm;;;\r\n\"a\"\"\";1;0;2;0,5;1.000,5;0;'=b;3\r\n"
       ";2;1;1;1;\u22122;0;;NA\r\n"},
      {dat, "# x y\n0 0\n1 0\n0 1\n\n0 0\n2.0D0 0\n0 2\n"},
      {dat, "0 0\n1 1\n\n1.01 1\n2 1\n\n3 0\n2 1.02\n\n5 1\n6 1\n\n6 1\n6 2\n\n6 2\n5 1\n"},
      {dat, "foil\n1 ......\n1 (0.01)\n.7 .1\n.3 .1\n0 0\n.3 -.1\n.7 -.1\n1 0\nnotes\n"},
      {dat, "foil\n4. 4.\n\n0 0\n.3 .1\n.7 .1\n1 0\n\n0 0\n.3 -.1\n.7 -.1\n1 0\n"},
      {wkt, "1; POLYGON((0 0,1 0,0 1,0 0),(0 0,1 1,2 2))\n2; SRID=1;MULTIPOLYGON Z (((0 0 1,1 0 1,0 1 1)))\n"},
      {csv, "id,wkt,v\na,\"POLYGON((0 0,1 0,0 1))\",2\nb,POLYGON EMPTY,3\n"},
      {table, "sep=|\n% note\nt|z1|name\n0.5|1e3|\"a\nb\"\n"},
      {side_file, "file\tclass\tV\nx/A.png\tbig\t1,5\nb\tsmall\t2\n"},
      {side_file, "time\n0,5\n1\n"},
      {pattern, "*/run-V1-{V1}_t{time}*"},
      {members, seed_members()},
      {npz, content_of(archive_of(seed_members()))}};
  // Small images: a mask, labels, a level set and a frame.
  std::vector<double> pixels(4 * 100);
  for (int i = 0; i < 100; ++i) {
    const double radius = std::hypot(i % 10 - 4.5, std::floor(i / 10.0) - 4.5);
    pixels[i] = radius < 4 ? 1 : 0;
    pixels[100 + i] = pixels[i] * (i < 50 ? 3 : 7);
    pixels[200 + i] = radius - 3;
    pixels[300 + i] = 200 - 150 * pixels[i] + i * i % 17;
  }
  for (Index page = 0; page < 4; ++page)
    all.emplace_back(npy, bytes_of(io::array_bytes<float>(&pixels[100 * page], {10, 10})));
  all.emplace_back(npy, bytes_of(io::array_bytes<float>(pixels.data(), {2, 10, 10})));
  all.emplace_back(npy, bytes_of(io::array_bytes<double>(&pixels[200], {2, 4, 2})));
  return all;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer calls these two.
extern "C" int LLVMFuzzerInitialize(int* argc, char*** argv) {
  if (*argc < 2 || !std::filesystem::is_directory((*argv)[1])) return 0;
  for (Index number = 0; const auto& [reader, content] : seeds()) {
    io::write_file(std::filesystem::path((*argv)[1]) / text("seed-", number++), static_cast<char>(reader) + content);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  try {
    read(static_cast<Reader>(data[0] % readers), std::string(data + 1, data + size));
  } catch (const InputError&) {
    return 0;  // A refusal is the right answer to most inputs. Any other exception is a finding.
  }
  return 0;
}
// NOLINTEND(readability-identifier-naming)

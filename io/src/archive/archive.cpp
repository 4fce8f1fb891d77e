#include <shrom/io/archive.hpp>
#include <shrom/io/crc32.hpp>

#include "archive/little_endian.hpp"

#include <algorithm>

// A ZIP file is its members, each behind a local header, then a directory of them, then an end record that points to
// the directory. A 32-bit size or offset of all ones stands for a 64-bit one in a ZIP64 field; we always write those.

namespace shrom::io {
namespace {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr U32 local_header = 0x04034b50;
constexpr U32 directory_entry = 0x02014b50;
constexpr U32 end_record = 0x06054b50;
constexpr U32 end_record64 = 0x06064b50;
constexpr U32 end_locator64 = 0x07064b50;
constexpr U32 see_zip64 = 0xffffffff;
constexpr U16 zip64_version = 45;
constexpr U16 zip64_field = 1;
constexpr U16 utf8_names = 0x800;
constexpr U16 stored = 0;
constexpr U16 deflated = 8;
constexpr U16 first_day = 0x21;  // 1 January 1980.

/// A size or offset from the file, which must be no greater than `most`.
Index bounded(U64 value, Index most) {
  require(value <= static_cast<U64>(most), "the file is damaged: its directory points past its end");
  return static_cast<Index>(value);
}

/// The bytes of the directory, and the number of entries in it.
std::pair<std::string, U64> find_directory(const InputFile& file) {
  require(file.size() > 0, "the file is empty");
  require(file.size() >= 2 && take(file.from(0), 2) == "PK", "it is not an .npz archive");
  const Index tail_bytes = std::min<Index>(file.size(), 0xffff + 42);
  const std::string tail = take(file.from(file.size() - tail_bytes), tail_bytes);
  const std::size_t end = tail.size() < 22 ? std::string::npos : tail.rfind(pack(end_record), tail.size() - 22);
  require(end != std::string::npos, "the file is truncated: the archive's directory is missing");
  U64 count = unpack<U16>(tail, end + 10);
  U64 bytes = unpack<U32>(tail, end + 12);
  U64 offset = unpack<U32>(tail, end + 16);
  if (end >= 20 && unpack<U32>(tail, end - 20) == end_locator64) {
    const std::string record = take(file.from(bounded(unpack<U64>(tail, end - 12), file.size())), 56);
    count = unpack<U64>(record, 32);
    bytes = unpack<U64>(record, 40);
    offset = unpack<U64>(record, 48);
  }
  return {take(file.from(bounded(offset, file.size())), bounded(bytes, file.size())), count};
}

/// The content of the ZIP64 field among an entry's extra fields.
std::string_view zip64_values(std::string_view extra) {
  for (std::size_t at = 0; at + 4 <= extra.size(); at += 4 + unpack<U16>(extra, at + 2)) {
    if (unpack<U16>(extra, at) == zip64_field) return extra.substr(at + 4);
  }
  return {};
}

std::string_view without_npy(std::string_view name) {
  return name.substr(0, name.size() - (name.ends_with(".npy") ? 4 : 0));
}

}  // namespace

void ArchiveWriter::add(std::string_view name, const ArrayBytes& array) {
  // The header comes first and holds the checksum, so the array is gone through twice. A pipe cannot be rewound.
  U32 crc = 0;
  U64 bytes = 0;
  array.send([&](std::string_view piece) {
    crc = crc32(piece, crc);
    bytes += piece.size();
  });
  const std::string member = std::string(name) + ".npy";
  const std::string common =
      pack(zip64_version, utf8_names, stored, U16{0}, first_day, crc, see_zip64, see_zip64, U16(member.size()));
  const std::string header =
      pack(local_header) + common + pack(U16{20}) + member + pack(zip64_field, U16{16}, bytes, bytes);
  directory_ += pack(directory_entry, zip64_version) + common +
                pack(U16{28}, U16{0}, U16{0}, U16{0}, U32{0}, see_zip64) + member +
                pack(zip64_field, U16{24}, bytes, bytes, written_);
  file_.write(header);
  array.send([&](std::string_view piece) { file_.write(piece); });
  written_ += header.size() + bytes;
  ++entries_;
}

void ArchiveWriter::add(std::string_view name, const MatrixViewF& matrix) { add(name, matrix_bytes<float>(matrix)); }
void ArchiveWriter::add(std::string_view name, const MatrixView& matrix) { add(name, matrix_bytes<double>(matrix)); }
void ArchiveWriter::add(std::string_view name, std::span<const double> numbers) {
  add(name, array_bytes<double>(numbers.data(), {std::ssize(numbers)}));
}
void ArchiveWriter::add(std::string_view name, std::span<const Index> indices) {
  add(name, array_bytes<Index>(indices.data(), {std::ssize(indices)}));
}
void ArchiveWriter::add(std::string_view name, std::span<const std::string> texts) {
  add(name, text_array_bytes(texts, {std::ssize(texts)}));
}
void ArchiveWriter::add_text(std::string_view name, std::string_view value) {
  const std::string owned(value);
  add(name, text_array_bytes({&owned, 1}, {}));
}
void ArchiveWriter::add_number(std::string_view name, double value) { add(name, array_bytes<double>(&value, {})); }

void ArchiveWriter::commit() {
  const U64 bytes = directory_.size();
  const auto count = static_cast<U16>(std::min<U64>(entries_, 0xffff));
  file_.write(directory_);
  file_.write(
      pack(end_record64, U64{44}, zip64_version, zip64_version, U32{0}, U32{0}, entries_, entries_, bytes, written_));
  file_.write(pack(end_locator64, U32{0}, written_ + bytes, U32{1}));
  file_.write(pack(end_record, U32{0}, count, count, U32(bytes), U32(std::min<U64>(written_, see_zip64)), U16{0}));
  file_.commit();
}

Archive::Archive(const std::filesystem::path& path, Inflate inflate)
    : path_(path), file_(std::make_shared<InputFile>(path)), inflate_(std::move(inflate)) {
  with_place([&] { return path.string(); }, [&] { read_directory(); });
}

void Archive::read_directory() {
  const auto [directory, count] = find_directory(*file_);
  for (std::string_view rest = directory; !rest.empty();) {
    const std::size_t name_bytes = unpack<U16>(rest, 28);
    const std::size_t extra_bytes = unpack<U16>(rest, 30);
    const std::size_t record_bytes = 46 + name_bytes + extra_bytes + unpack<U16>(rest, 32);
    require(unpack<U32>(rest, 0) == directory_entry && record_bytes <= rest.size(), "its directory is damaged");
    const std::string_view name = rest.substr(46, name_bytes);
    const std::string_view wide = zip64_values(rest.substr(46 + name_bytes, extra_bytes));
    std::size_t wide_used = 0;
    const auto field = [&](std::size_t at) -> U64 {
      return unpack<U32>(rest, at) == see_zip64 ? unpack<U64>(wide, 8 * wide_used++) : unpack<U32>(rest, at);
    };
    const U64 bytes = field(24);
    const Index packed_bytes = bounded(field(20), file_->size());
    const Index offset = bounded(field(42), file_->size());
    const U16 method = unpack<U16>(rest, 10);
    require(bytes <= max_bytes, "an array unpacks to ", bytes, " bytes, and the limit is ", max_bytes);
    // Deflate packs at most 1032 bytes into one.
    require(bytes <= static_cast<U64>(packed_bytes) * (method == stored ? 1 : 1032), "its directory is damaged");

    // No checksum covers a name, but it stands twice.
    const std::string header = take(file_->from(offset), 30 + std::ssize(name));
    require(unpack<U32>(header, 0) == local_header && header.ends_with(name), "its directory is damaged");
    entries_.push_back({.name = std::string(without_npy(name)),
                        .offset = offset + std::ssize(header) + unpack<U16>(header, 28),
                        .packed_bytes = packed_bytes,
                        .bytes = static_cast<Index>(bytes),
                        .crc = unpack<U32>(rest, 16),
                        .method = method});
    rest.remove_prefix(record_bytes);
  }
  require(entries_.size() == count, "its directory is damaged");
}

ArrayReader Archive::open(std::string_view name) const {
  const auto entry = std::ranges::find(entries_, name, &Entry::name);
  require(entry != entries_.end(), "it is missing");
  ByteSource source = file_->from(entry->offset);
  if (entry->method != stored) {
    require(entry->method == deflated, "it is compressed by a method other than NumPy's");
    require(bool(inflate_), "it is compressed, which needs zlib: install zlib1g-dev (or zlib-devel) and build the ",
            "command again, or save the file with numpy.savez");
    source = inflate_(std::move(source), entry->packed_bytes);
  }
  auto checked = [source = std::move(source), left = entry->bytes, crc = U32{0},
                  expected = entry->crc](std::span<char> out) mutable {
    left -= std::ssize(out);
    require(left >= 0, "it is truncated");
    source(out);
    crc = crc32({out.data(), out.size()}, crc);
    require(left > 0 || crc == expected, "it is damaged: its checksum does not match");
  };
  return {std::move(checked), entry->bytes};
}

bool Archive::has(std::string_view name) const {
  return std::ranges::find(entries_, name, &Entry::name) != entries_.end();
}

std::vector<std::string> Archive::names() const {
  std::vector<std::string> all(entries_.size());
  std::ranges::transform(entries_, all.begin(), &Entry::name);
  return all;
}

std::vector<double> Archive::numbers(std::string_view name) const {
  return with_array(name, [](ArrayReader& array) { return array.values<double>(); });
}

std::vector<Index> Archive::indices(std::string_view name) const {
  return with_array(name, [](ArrayReader& array) { return array.values<Index>(); });
}

std::vector<std::string> Archive::texts(std::string_view name) const {
  return with_array(name, [](ArrayReader& array) { return array.texts(); });
}

std::string Archive::text(std::string_view name) const {
  return with_array(name, [](ArrayReader& array) {
    require(array.size() == 1, "it has shape ", array.shape_text(), ", and one text is needed");
    return array.texts()[0];
  });
}

double Archive::number(std::string_view name) const {
  return with_array(name, [](ArrayReader& array) {
    require(array.size() == 1, "it has shape ", array.shape_text(), ", and one number is needed");
    return array.values<double>()[0];
  });
}

}  // namespace shrom::io

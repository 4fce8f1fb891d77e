#pragma once

#include <shrom/core/error.hpp>
#include <shrom/io/npy.hpp>

#include <cstdint>
#include <memory>

namespace shrom::io {

/// Writes named arrays as an uncompressed .npz, which NumPy opens. The same arrays give the same bytes. The file
/// appears on commit(), whole. Throws Error.
class ArchiveWriter {
 public:
  explicit ArchiveWriter(const std::filesystem::path& path) : file_(path) {}

  void add(std::string_view name, const ArrayBytes& array);
  void add(std::string_view name, const MatrixViewF& matrix);
  void add(std::string_view name, const MatrixView& matrix);
  void add(std::string_view name, std::span<const double> numbers);
  void add(std::string_view name, std::span<const Index> indices);
  void add(std::string_view name, std::span<const std::string> texts);
  void add_text(std::string_view name, std::string_view value);
  void add_number(std::string_view name, double value);
  void commit();

 private:
  OutputFile file_;
  std::string directory_;
  std::uint64_t written_ = 0;
  std::uint64_t entries_ = 0;
};

/// Unpacks a raw deflate stream of so many bytes. The library has no such function of its own.
using Inflate = std::function<ByteSource(ByteSource packed, Index bytes)>;

/// The named arrays of an .npz file. Each is read when asked for, straight into its destination, and checked against
/// its CRC-32. Throws InputError, naming the file and the array.
class Archive {
 public:
  explicit Archive(const std::filesystem::path& path, Inflate inflate = {});

  [[nodiscard]] bool has(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> names() const;

  /// Returns use(ArrayReader&) for the named array.
  template <class Use>
  auto with_array(std::string_view name, const Use& use) const {
    return with_place([&] { return shrom::text(path_.string(), ": array ", name); },
                      [&] {
                        ArrayReader array = open(name);
                        return use(array);
                      });
  }

  /// T is float, double or Index. A 1-D array gives one row.
  template <class T>
  [[nodiscard]] MatrixOf<T> matrix(std::string_view name) const {
    return with_array(name, [](ArrayReader& array) { return array.matrix<T>(); });
  }
  [[nodiscard]] std::vector<double> numbers(std::string_view name) const;
  [[nodiscard]] std::vector<Index> indices(std::string_view name) const;
  /// Numbers are written out.
  [[nodiscard]] std::vector<std::string> texts(std::string_view name) const;
  [[nodiscard]] std::string text(std::string_view name) const;
  [[nodiscard]] double number(std::string_view name) const;

 private:
  struct Entry {
    std::string name;
    Index offset;
    Index packed_bytes;
    Index bytes;
    std::uint32_t crc;
    std::uint16_t method;
  };

  void read_directory();
  [[nodiscard]] ArrayReader open(std::string_view name) const;

  std::filesystem::path path_;
  std::shared_ptr<const InputFile> file_;
  Inflate inflate_;
  std::vector<Entry> entries_;
};

}  // namespace shrom::io

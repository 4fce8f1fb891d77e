#pragma once

#include <shrom/core/matrix.hpp>
#include <shrom/io/file.hpp>

#include <string>
#include <vector>

namespace shrom::io {

/// Reads one array in NumPy's .npy format from a stream, converting it piece by piece into the caller's memory.
/// Takes floats, integers and booleans of any size and byte order, in C or Fortran order, and text. Each array can be
/// read once. Throws InputError, whose message leaves the file's name to the caller.
class ArrayReader {
 public:
  /// Reads the header. The stream has `bytes` bytes in all.
  ArrayReader(ByteSource source, Index bytes);

  [[nodiscard]] const std::vector<Index>& shape() const { return shape_; }
  /// As NumPy prints it: "(3, 2)".
  [[nodiscard]] std::string shape_text() const;
  [[nodiscard]] Index size() const { return size_; }
  [[nodiscard]] bool holds_text() const { return kind_ == 'U' || kind_ == 'S'; }
  [[nodiscard]] bool holds_floats() const { return kind_ == 'f'; }
  /// Whether it holds uint8 or booleans in C order, so that the stream's last size() bytes are the values.
  [[nodiscard]] bool holds_plain_bytes() const {
    return (kind_ == 'u' || kind_ == 'b') && item_bytes_ == 1 && !fortran_order_;
  }

  /// Writes size() values in C order. T is float, double or Index; the last takes whole numbers only.
  template <class T>
  void read(T* out);

  template <class T>
  [[nodiscard]] std::vector<T> values() {
    std::vector<T> all(size_);
    read(all.data());
    return all;
  }
  /// An array of fewer than two dimensions gives one row.
  template <class T>
  [[nodiscard]] MatrixOf<T> matrix();
  /// Numbers are written out.
  [[nodiscard]] std::vector<std::string> texts();

 private:
  template <class Stored, class T>
  void convert(T* out);

  ByteSource source_;
  std::vector<Index> shape_;
  Index size_ = 1;
  Index item_bytes_ = 0;
  char kind_ = 0;
  bool swapped_ = false;
  bool fortran_order_ = false;
};

using ByteSink = std::function<void(std::string_view)>;
/// The bytes of a .npy file, made on demand.
struct ArrayBytes {
  std::function<void(const ByteSink&)> send;  ///< Piece by piece, and as often as it is called.
};

/// Borrowed values in C order, stored as `Stored`: as they are, or doubles as floats.
template <class Stored, class T>
[[nodiscard]] ArrayBytes array_bytes(const T* values, std::vector<Index> shape);
/// A borrowed matrix of float, double or Index.
template <class T>
[[nodiscard]] ArrayBytes matrix_bytes(const ViewOf<T>& matrix);
/// Borrowed UTF-8 texts, as NumPy's Unicode type.
[[nodiscard]] ArrayBytes text_array_bytes(std::span<const std::string> texts, std::vector<Index> shape);
/// What comes before the values in a file of doubles in C order, for a writer that makes them as it goes.
[[nodiscard]] std::string double_array_header(const std::vector<Index>& shape);

/// A matrix of float, double or Index. A 1-D array gives one row. Throws InputError.
template <class T>
[[nodiscard]] MatrixOf<T> read_npy(const std::filesystem::path& path);

void write_npy(const std::filesystem::path& path, const ArrayBytes& array);
void write_npy(const std::filesystem::path& path, const MatrixViewF& matrix);
void write_npy(const std::filesystem::path& path, const MatrixView& matrix);
void write_npy(const std::filesystem::path& path, const ViewOf<Index>& matrix);

}  // namespace shrom::io

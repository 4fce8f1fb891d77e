#include <shrom/core/error.hpp>
#include <shrom/io/npy.hpp>
#include <shrom/io/text.hpp>

#include "archive/little_endian.hpp"

#include <algorithm>
#include <charconv>
#include <numeric>

namespace shrom::io {
namespace {

constexpr std::string_view npy_magic = "\x93NUMPY";
constexpr Index piece_bytes = 1 << 19;  // Stays in the cache from reading to checking to converting.

/// What follows a key in the header, which is a Python dictionary.
std::string_view header_value(std::string_view header, std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  require(colon != std::string_view::npos, "the array's header has no ", key);
  return trim(header.substr(colon + 1));
}

std::vector<Index> parse_dimensions(std::string_view tuple) {
  require(tuple.starts_with('(') && tuple.find(')') != std::string_view::npos, "the array's header is damaged");
  std::vector<Index> shape;
  for (const char* at = tuple.data() + 1; *at != ')';) {
    if (*at == ',' || *at == ' ' || *at == 'L') {
      ++at;
      continue;
    }
    const auto [end, error] = std::from_chars(at, tuple.data() + tuple.size(), shape.emplace_back());
    require(error == std::errc() && shape.back() >= 0 && shape.size() <= 32, "the array's header is damaged");
    at = end;
  }
  return shape;
}

std::string tuple_text(const std::vector<Index>& shape) {
  std::string tuple = "(";
  for (const Index extent : shape) tuple += text(tuple.size() > 1 ? ", " : "", extent);
  return tuple + (shape.size() == 1 ? ",)" : ")");
}

std::string npy_header(std::string_view type, const std::vector<Index>& shape) {
  std::string fields = text("{'descr': '", type, "', 'fortran_order': False, 'shape': ", tuple_text(shape), ", }");
  fields.append(63 - (fields.size() + 10) % 64, ' ') += '\n';  // The data starts at a multiple of 64.
  return std::string(npy_magic) + pack(std::uint8_t{1}, std::uint8_t{0}, std::uint16_t(fields.size())) + fields;
}

template <class T>
std::string type_code() {
  return text(std::is_integral_v<T> ? "<i" : "<f", sizeof(T));
}

template <class T>
std::string_view bytes_of(const T* values, Index count) {
  return {reinterpret_cast<const char*>(values), count * sizeof(T)};
}

void swap_bytes(std::span<char> bytes, Index item_bytes) {
  for (auto item = bytes.begin(); item != bytes.end(); item += item_bytes) std::reverse(item, item + item_bytes);
}

/// NumPy's float16.
struct Half {
  std::uint16_t bits;

  explicit operator double() const {
    const int exponent = bits >> 10 & 31;
    const int fraction = bits & 1023;
    const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : NAN)
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(fraction + 1024, exponent - 25);
    return bits >> 15 != 0 ? -size : size;
  }
};

template <class T, class Stored>
T converted(Stored stored) {
  if constexpr (std::is_integral_v<Stored>) {
    return static_cast<T>(stored);
  } else {
    const auto value = static_cast<double>(stored);
    if constexpr (std::is_integral_v<T>) {
      require(std::abs(value) < 9e18 && value == std::trunc(value), "it must hold whole numbers, and holds ", value);
    }
    return static_cast<T>(value);
  }
}

/// The position in C order of the entry at `position` in Fortran order.
Index c_position(Index position, const std::vector<Index>& shape) {
  Index result = 0;
  for (const Index extent : shape) {
    result = result * extent + position % extent;
    position /= extent;
  }
  return result;
}

}  // namespace

ArrayReader::ArrayReader(ByteSource source, Index bytes) : source_(std::move(source)) {
  require(bytes >= 12 && take(source_, 6) == npy_magic, "it is not a NumPy array");
  const Index length_bytes = take(source_, 2)[0] == 1 ? 2 : 4;
  const Index length = unpack<std::uint32_t>(take(source_, length_bytes) + std::string(2, '\0'), 0);
  require(length < (1 << 20), "the array's header is damaged");
  const std::string header = take(source_, length);

  const std::string_view type = header_value(header, "descr");
  require(type.size() > 4 && type[0] != '[', "it is a structured array; save its fields as plain arrays");
  swapped_ = type[1] == '>';
  kind_ = type[2];
  require(kind_ != 'O', "it holds pickled Python objects; save arrays of numbers or of str");
  std::int32_t width = 0;
  std::from_chars(type.data() + 3, type.data() + type.size(), width);
  item_bytes_ = (kind_ == 'U' ? 4 : 1) * Index{width};
  require(std::string_view("fiubUS").find(kind_) != std::string_view::npos && width > 0, "its type ",
          excerpt(type.substr(1, 3)), " is neither real numbers nor text");
  shape_ = parse_dimensions(header_value(header, "shape"));
  fortran_order_ = header_value(header, "fortran_order").starts_with("True") && shape_.size() > 1;

  Index bound = item_bytes_;  // Counts an empty dimension as 1, so that the others are limited too.
  for (const Index extent : shape_) {
    require(extent <= max_bytes / bound, "its shape ", shape_text(), " is past the limit of ", max_bytes, " bytes");
    bound *= std::max<Index>(extent, 1);
    size_ *= extent;
  }
  const Index left = bytes - 8 - length_bytes - length;
  require(size_ * item_bytes_ == left, "it is ", size_ * item_bytes_ > left ? "truncated" : "damaged", ": its shape ",
          shape_text(), " needs ", size_ * item_bytes_, " bytes, and it has ", left);
}

std::string ArrayReader::shape_text() const { return tuple_text(shape_); }

template <class Stored, class T>
void ArrayReader::convert(T* out) {
  const bool direct = std::is_same_v<Stored, T> && !fortran_order_;
  const Index piece = piece_bytes / sizeof(Stored);
  std::vector<Stored> buffer(direct ? 0 : std::min(piece, size_));
  for (Index first = 0; first < size_; first += piece) {
    const Index count = std::min(piece, size_ - first);
    const std::span bytes(direct ? reinterpret_cast<char*>(out + first) : reinterpret_cast<char*>(buffer.data()),
                          count * sizeof(Stored));
    source_(bytes);
    if (swapped_) swap_bytes(bytes, sizeof(Stored));
    if (fortran_order_) {
      for (Index i = 0; i < count; ++i) out[c_position(first + i, shape_)] = converted<T>(buffer[i]);
    } else if (!direct) {
      std::transform(buffer.data(), buffer.data() + count, out + first, [](Stored s) { return converted<T>(s); });
    }
  }
}

template <class T>
void ArrayReader::read(T* out) {
  require(!holds_text(), "it holds text, and numbers are needed");
  const auto as = [&]<class... Stored>(Stored...) {
    const bool known = ((sizeof(Stored) == item_bytes_ && (convert<Stored>(out), true)) || ...);
    require(known, "its numbers have ", item_bytes_, " bytes each, which this machine cannot read");
  };
  if (kind_ == 'f') return as(Half(), float(), double(), 0.0L);
  if (kind_ == 'i') return as(std::int8_t(), std::int16_t(), std::int32_t(), Index());
  as(std::uint8_t(), std::uint16_t(), std::uint32_t(), std::uint64_t());
}

template <class T>
MatrixOf<T> ArrayReader::matrix() {
  require(shape_.size() <= 2, "it has shape ", shape_text(), ", and a matrix is needed");
  MatrixOf<T> all(shape_.size() == 2 ? shape_[0] : 1, shape_.empty() ? 1 : shape_.back());
  read(all.data());
  return all;
}

std::vector<std::string> ArrayReader::texts() {
  std::vector<std::string> all(size_);
  if (holds_floats()) {
    std::ranges::transform(values<double>(), all.begin(), number_text);
  } else if (!holds_text()) {
    std::ranges::transform(values<Index>(), all.begin(), [](Index value) { return std::to_string(value); });
  } else if (size_ > 0) {
    std::string bytes = take(source_, size_ * item_bytes_);
    if (kind_ == 'U' && swapped_) swap_bytes(bytes, 4);
    std::u32string wide(item_bytes_ / 4, U'\0');
    for (Index i = 0; i < size_; ++i) {
      std::string& entry = all[fortran_order_ ? c_position(i, shape_) : i];
      if (kind_ == 'U') std::memcpy(wide.data(), &bytes[i * item_bytes_], item_bytes_);
      entry = kind_ == 'U' ? to_utf8(wide.c_str()) : bytes.substr(i * item_bytes_, item_bytes_);
      entry.erase(entry.find_last_not_of('\0') + 1);
    }
  }
  return all;
}

template <class Stored, class T>
ArrayBytes array_bytes(const T* values, std::vector<Index> shape) {
  return {[values, shape = std::move(shape)](const ByteSink& sink) {
    sink(npy_header(type_code<Stored>(), shape));
    const Index size = std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies());
    const Index piece = piece_bytes / sizeof(Stored);
    std::vector<Stored> buffer;
    for (Index first = 0; first < size; first += piece) {
      buffer.assign(values + first, values + std::min(size, first + piece));
      sink(bytes_of(buffer.data(), std::ssize(buffer)));
    }
  }};
}

template <class T>
ArrayBytes matrix_bytes(const ViewOf<T>& matrix) {
  if (matrix.outerStride() == matrix.cols()) return array_bytes<T>(matrix.data(), {matrix.rows(), matrix.cols()});
  return {[&matrix](const ByteSink& sink) {
    sink(npy_header(type_code<T>(), {matrix.rows(), matrix.cols()}));
    for (Index i = 0; i < matrix.rows(); ++i) sink(bytes_of(row_span(matrix, i).data(), matrix.cols()));
  }};
}

ArrayBytes text_array_bytes(std::span<const std::string> texts, std::vector<Index> shape) {
  std::size_t width = 1;
  for (const std::string& entry : texts) width = std::max(width, entry.size() > width ? to_utf32(entry).size() : 0);
  return {[texts, width, shape = std::move(shape)](const ByteSink& sink) {
    sink(npy_header(text("<U", width), shape));
    for (const std::string& entry : texts) {
      std::u32string wide = to_utf32(entry);
      wide.resize(width);
      sink(bytes_of(wide.data(), std::ssize(wide)));
    }
  }};
}

std::string double_array_header(const std::vector<Index>& shape) { return npy_header(type_code<double>(), shape); }

template <class T>
MatrixOf<T> read_npy(const std::filesystem::path& path) {
  const InputFile file(path);
  return with_place([&] { return path.string(); }, [&] { return ArrayReader(file.from(0), file.size()).matrix<T>(); });
}

void write_npy(const std::filesystem::path& path, const ArrayBytes& array) {
  OutputFile file(path);
  array.send([&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

void write_npy(const std::filesystem::path& path, const MatrixViewF& matrix) {
  write_npy(path, matrix_bytes<float>(matrix));
}
void write_npy(const std::filesystem::path& path, const MatrixView& matrix) {
  write_npy(path, matrix_bytes<double>(matrix));
}
void write_npy(const std::filesystem::path& path, const ViewOf<Index>& matrix) {
  write_npy(path, matrix_bytes<Index>(matrix));
}

#define SHROM_INSTANTIATE_NPY(T)                                    \
  template void ArrayReader::read<T>(std::add_pointer_t<T>);        \
  template MatrixOf<T> ArrayReader::matrix<T>();                    \
  template ArrayBytes array_bytes<T>(const T*, std::vector<Index>); \
  template ArrayBytes matrix_bytes<T>(const ViewOf<T>&);            \
  template MatrixOf<T> read_npy<T>(const std::filesystem::path&);
SHROM_INSTANTIATE_NPY(float)
SHROM_INSTANTIATE_NPY(double)
SHROM_INSTANTIATE_NPY(Index)
#undef SHROM_INSTANTIATE_NPY
template ArrayBytes array_bytes<float>(const double*, std::vector<Index>);

}  // namespace shrom::io

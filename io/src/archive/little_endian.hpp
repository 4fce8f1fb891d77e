#pragma once

#include <shrom/core/error.hpp>

#include <bit>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

#pragma GCC visibility push(hidden)
namespace shrom::io {

static_assert(std::endian::native == std::endian::little, "numbers are copied to and from files as they lie in memory");

/// The bytes of the fields, one after another.
template <class... Fields>
std::string pack(Fields... fields) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&fields), sizeof fields), ...);
  return bytes;
}

template <class T>
T unpack(std::string_view bytes, std::size_t offset) {
  require(offset + sizeof(T) <= bytes.size(), "the file is damaged: a record is cut short");
  T field;
  std::memcpy(&field, bytes.data() + offset, sizeof field);
  return field;
}

}  // namespace shrom::io
#pragma GCC visibility pop

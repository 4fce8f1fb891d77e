#include <shrom/io/crc32.hpp>

#include <algorithm>
#include <array>
#include <cstring>

// The checksum is the remainder of the message, as a polynomial over GF(2), by a generator G. G divides
// x^300 + x^155 + x^117 + x^89 + 1, and so also its 64th power, which has the same five terms in y = x^64. Dividing
// by that first takes four XORs for each 64-bit word, and leaves just 300 words for the slow division by table.

namespace shrom::io {
namespace {

constexpr std::array<std::uint32_t, 256> crc_table = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    table[byte] = byte;
    for (int bit = 0; bit < 8; ++bit) table[byte] = table[byte] >> 1 ^ (table[byte] % 2 == 1 ? 0xedb88320 : 0);
  }
  return table;
}();

std::uint32_t divide_by_table(std::uint32_t remainder, std::string_view bytes) {
  for (const unsigned char byte : bytes) remainder = remainder >> 8 ^ crc_table[(remainder ^ byte) & 0xff];
  return remainder;
}

}  // namespace

std::uint32_t crc32(std::string_view bytes, std::uint32_t before) {
  constexpr std::ptrdiff_t degree = 300;
  constexpr std::ptrdiff_t block = 2048;
  if (std::ssize(bytes) < 16 * degree) return ~divide_by_table(~before, bytes);

  std::array<std::uint64_t, degree + block> window{};  // The latest words of the quotient, and room for more.
  std::uint64_t* const quotient = window.data() + degree;
  const auto carried = [&](std::ptrdiff_t i) {
    return quotient[i - 145] ^ quotient[i - 183] ^ quotient[i - 211] ^ quotient[i - degree];
  };
  for (std::uint64_t start = ~before; std::ssize(bytes) / 8 > degree; start = 0) {
    const std::ptrdiff_t count = std::min(block, std::ssize(bytes) / 8 - degree);
    std::memcpy(quotient, bytes.data(), 8 * count);
    bytes.remove_prefix(8 * count);
    quotient[0] ^= start;
    for (std::ptrdiff_t i = 0; i < count; ++i) quotient[i] ^= carried(i);
    std::memmove(window.data(), window.data() + count, 8 * degree);
  }
  std::array<std::uint64_t, degree> rest{};
  std::memcpy(rest.data(), bytes.data(), sizeof rest);
  std::fill_n(quotient, degree, 0);
  for (std::ptrdiff_t i = 0; i < degree; ++i) rest[i] ^= carried(i);
  const std::uint32_t remainder = divide_by_table(0, {reinterpret_cast<const char*>(rest.data()), sizeof rest});
  return ~divide_by_table(remainder, bytes.substr(sizeof rest));
}

}  // namespace shrom::io

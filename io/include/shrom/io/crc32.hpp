#pragma once

#include <cstdint>
#include <string_view>

namespace shrom::io {

/// ZIP's checksum of the bytes, carried on from the checksum of those before them.
[[nodiscard]] std::uint32_t crc32(std::string_view bytes, std::uint32_t before = 0);

}  // namespace shrom::io

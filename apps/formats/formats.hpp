#pragma once

#include <shrom/io/read_options.hpp>

/// Formats that optional libraries decode.
namespace shrom::formats {

/// Those that this build has.
[[nodiscard]] io::Decoders decoders();

/// Writes a PNG of the image with what was traced in it: green for bodies that were kept, yellow for their contact
/// with the apparatus, blue for the apparatus, and red for the other bodies.
/// Throws Error, also if this build has no libpng.
void write_overlay(const std::filesystem::path& path, const geometry::Image& image, const geometry::Tracing& tracing);

// Each of these exists only if its library was found.

[[nodiscard]] io::ByteSource inflate_stream(io::ByteSource packed, Index bytes);
void decode_png(const std::filesystem::path& path, const io::PageSink& sink);
void decode_jpeg(const std::filesystem::path& path, const io::PageSink& sink);
void decode_tiff(const std::filesystem::path& path, const io::PageSink& sink);
void decode_bitmap(const std::filesystem::path& path, const io::PageSink& sink);

}  // namespace shrom::formats

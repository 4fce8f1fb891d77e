#include "formats.hpp"

namespace shrom::formats {

io::Decoders decoders() {
  io::Decoders all;
#ifdef SHROM_WITH_ZLIB
  all.inflate = inflate_stream;
#endif
#ifdef SHROM_WITH_PNG
  all.png = decode_png;
#endif
#ifdef SHROM_WITH_JPEG
  all.jpeg = decode_jpeg;
#endif
#ifdef SHROM_WITH_TIFF
  all.tiff = decode_tiff;
#endif
#ifdef SHROM_WITH_STB
  all.bitmap = decode_bitmap;
#endif
#ifdef SHROM_WITH_HDF5
  all.hdf5 = read_hdf5;
#endif
  return all;
}

#ifndef SHROM_WITH_PNG
void write_overlay(const std::filesystem::path& /*path*/, const geometry::Image& /*image*/,
                   const geometry::Tracing& /*tracing*/) {
  throw Error("overlays need an optional library: install libpng-dev, and build the command again");
}
#endif

}  // namespace shrom::formats

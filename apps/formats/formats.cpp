#include "formats.hpp"

#include <shrom/model.hpp>

#include <dlfcn.h>

namespace shrom::formats {

#ifdef SHROM_WITH_HDF5
/// HDF5 brings thirty libraries with it, which take longer to load than a small command runs. So its reader is a module
/// beside the library, loaded when a file needs it.
static geometry::Shapes read_hdf5(const std::filesystem::path& path) {
  Dl_info library{};
  dladdr(version(), &library);
  const std::filesystem::path file = std::filesystem::path(library.dli_fname).replace_filename(SHROM_HDF5_MODULE);
  void* const module = dlopen(file.c_str(), RTLD_LAZY);
  void* const reader = module != nullptr ? dlsym(module, "shrom_read_hdf5") : nullptr;
  if (reader == nullptr) throw Error(text("cannot load the reader of HDF5: ", dlerror()));
  geometry::Shapes shapes;
  reinterpret_cast<void (*)(const std::filesystem::path&, geometry::Shapes&)>(reader)(path, shapes);
  return shapes;
}
#endif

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

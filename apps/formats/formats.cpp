#include "formats.hpp"

#include <shrom/core/error.hpp>
#include <shrom/core/kernels.hpp>

#include <dlfcn.h>

namespace shrom::formats {

/// HDF5 and FFmpeg each bring dozens of libraries with them, which take longer to load than a small command runs. So
/// their readers are modules beside the library, loaded when a file needs them.
template <class Function>
static Function* from_module(const char* name, const char* function) {
  Dl_info library{};
  dladdr(core::kernels().name, &library);  // Any address in the library will do.
  const std::filesystem::path file = std::filesystem::path(library.dli_fname).replace_filename(name);
  void* const module = dlopen(file.c_str(), RTLD_LAZY);
  void* const found = module != nullptr ? dlsym(module, function) : nullptr;
  if (found == nullptr) throw Error(text("cannot load the reader ", name, ": ", dlerror()));
  return reinterpret_cast<Function*>(found);
}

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
  all.hdf5 = [](const std::filesystem::path& path) {
    geometry::Shapes shapes;
    from_module<void(const std::filesystem::path&, geometry::Shapes&)>(SHROM_HDF5_MODULE, "shrom_read_hdf5")(path,
                                                                                                             shapes);
    return shapes;
  };
#endif
#ifdef SHROM_WITH_VIDEO
  all.video = [](const std::filesystem::path& path, const io::PageSink& sink) {
    from_module<void(const std::filesystem::path&, const io::PageSink&)>(SHROM_VIDEO_MODULE, "shrom_decode_video")(
        path, sink);
  };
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

#include <shrom/io/archive.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

using namespace shrom;

TEST_CASE("arrays of each type that NumPy saves are read", "[io]") {
  const io::Archive archive(SHROM_TESTS_DIR "/data/formats/types.npz");
  for (const char* name : {"f2", ">f4", "f8", "i1", ">i2", "i4", "u1", "u2", "u4", "u8", "fortran"}) {
    INFO(name);
    CHECK(archive.matrix<double>(name) == Matrix{{0, 1, 2}, {3, 4, 5}});
    CHECK(archive.texts(name).back() == "5");
  }
  CHECK(archive.texts("text") == std::vector<std::string>{"水", "ab"});
  CHECK(archive.texts("bytes") == std::vector<std::string>{"a", "bc"});
  CHECK_THROWS_WITH(archive.numbers("objects"), mentions("pickled"));
  CHECK_THROWS_WITH(archive.numbers("complex"), mentions("neither real numbers nor text"));
}

TEST_CASE("we write the bytes that NumPy writes", "[io]") {
  const ScratchFolder folder;
  io::write_npy(folder / "a.npy", Matrix{{0, 1, 2}, {3, 4, 5}});
  CHECK(content_of(SHROM_TESTS_DIR "/data/formats/types.npz").find(content_of(folder / "a.npy")) != std::string::npos);
}

TEST_CASE("an array is refused before memory is taken for more than its file has", "[io]") {
  const ScratchFolder folder;
  const MatrixF matrix = random_matrix<float>(3, 4);
  io::write_npy(folder / "a.npy", matrix);
  CHECK(io::read_npy<float>(folder / "a.npy") == matrix);
  const auto claiming = [&](const std::string& shape) {
    std::string bytes = content_of(folder / "a.npy");
    return folder.write("b.npy", bytes.replace(bytes.find("(3, 4)"), shape.size(), shape));
  };
  CHECK_THROWS_WITH(io::read_npy<float>(claiming("(300000000, 4)}")), mentions("b.npy: it is truncated"));
  CHECK_THROWS_WITH(io::read_npy<float>(claiming("(4611686018427387904, 4)}")), mentions("limit"));
  CHECK_THROWS_WITH(io::read_npy<float>(claiming("(0, 4611686018427387904)}")), mentions("limit"));
}

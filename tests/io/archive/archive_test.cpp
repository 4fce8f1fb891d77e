#include <shrom/io/archive.hpp>
#include <shrom/io/crc32.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

using namespace shrom;

TEST_CASE("CRC-32 equals division bit by bit, at any length and in any pieces", "[io]") {
  CHECK(io::crc32("123456789") == 0xcbf43926);
  core::Random random(0, "bytes");
  std::string bytes;
  std::uint32_t remainder = ~0U;
  for (const std::size_t length : {0, 1, 4799, 4800, 4801, 4807, 18784, 18785, 18792, 19000, 100003}) {
    while (bytes.size() < length) {
      bytes += static_cast<char>(random.uniform(-128, 127));
      remainder ^= static_cast<unsigned char>(bytes.back());
      for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder % 2) * 0xedb88320;
    }
    CHECK(io::crc32(bytes) == ~remainder);
    CHECK(io::crc32(bytes.substr(length / 3), io::crc32(bytes.substr(0, length / 3))) == ~remainder);
  }
}

TEST_CASE("an archive gives back what was put in, from the same bytes every time", "[io]") {
  const ScratchFolder folder;
  const MatrixF large = random_matrix<float>(700, 300);  // More than one piece.
  const Matrix small = random_matrix(4, 5);
  const std::vector<Index> indices{-1, 0, Index{1} << 60};
  const std::vector<std::string> texts{"", "Tröpfchen 水滴", "a"};
  for (const char* name : {"a.npz", "b.npz"}) {
    io::ArchiveWriter writer(folder / name);
    writer.add("large", large);
    writer.add("block", small.middleCols(1, 2));
    writer.add("empty", Matrix(0, 3));
    writer.add("indices", indices);
    writer.add("numbers", std::vector{0.5, 2.0});
    writer.add("texts", texts);
    writer.add_text("text", "µs");
    writer.add_number("number", 0.1);
    writer.commit();
  }
  CHECK(content_of(folder / "a.npz") == content_of(folder / "b.npz"));

  const io::Archive archive(folder / "a.npz");
  CHECK(archive.names().size() == 8);
  CHECK(archive.matrix<float>("large") == large);
  CHECK(archive.matrix<double>("large") == large.cast<double>());
  CHECK(archive.matrix<double>("block") == small.middleCols(1, 2));
  CHECK(archive.matrix<double>("empty").cols() == 3);
  CHECK(archive.matrix<double>("numbers") == Matrix{{0.5, 2.0}});
  CHECK(archive.indices("indices") == indices);
  CHECK(archive.texts("texts") == texts);
  CHECK(archive.text("text") == "µs");
  CHECK(archive.number("number") == 0.1);
  CHECK_FALSE(archive.has("other"));
  CHECK_THROWS_WITH(archive.numbers("other"), mentions("a.npz: array other: it is missing"));
  CHECK_THROWS_WITH(archive.numbers("texts"), mentions("holds text"));
  CHECK_THROWS_WITH(archive.indices("numbers"), mentions("whole numbers"));
  CHECK_THROWS_WITH(archive.number("numbers"), mentions("(2,)"));
}

TEST_CASE("a damaged archive is refused, or reads as before", "[io]") {
  const ScratchFolder folder;
  const std::vector<double> values{1, 2, 3};
  io::ArchiveWriter writer(folder / "good.npz");
  writer.add("v", values);
  writer.commit();
  const std::string good = content_of(folder / "good.npz");
  for (std::size_t i = 0; i < good.size(); ++i) {
    INFO("byte " << i);
    CHECK_THROWS_AS(io::Archive(folder.write("cut.npz", good.substr(0, i))), InputError);
    std::string flipped = good;
    flipped[i] ^= 0x10;
    std::vector<double> read = values;
    try {
      read = io::Archive(folder.write("flipped.npz", flipped)).numbers("v");
    } catch (const InputError& error) {
      CHECK_THAT(error.what(), mentions("flipped.npz"));
    }
    CHECK(read == values);
  }
  CHECK_THROWS_WITH(io::Archive(folder.write("cut.npz", good.substr(0, 100))), mentions("truncated"));
  CHECK_THROWS_WITH(io::Archive(folder.write("foreign.npz", "x,y\n")), mentions("not an .npz"));
}

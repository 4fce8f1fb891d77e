#include <shrom/core/error.hpp>
#include <shrom/io/file.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>

using namespace shrom;
namespace fs = std::filesystem;

TEST_CASE("a file that is not committed leaves the old one, and nothing else", "[io]") {
  const ScratchFolder folder;
  const fs::path path = folder.write("out", "old");
  io::OutputFile(path).write(std::string(1 << 20, 'x'));
  io::check_writable(folder / "other");
  CHECK(io::read_file(path) == "old");
  CHECK(std::distance(fs::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a write that runs out of room is reported, and loses nothing", "[io]") {
  const ScratchFolder folder;
  const fs::path path = folder.write("out", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{1000, usual.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &tight);
  std::string message;
  try {
    io::write_file(path, std::string(2000, 'x'));
  } catch (const Error& error) {
    message = error.what();
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  std::signal(SIGXFSZ, handler);
  CHECK_THAT(message, mentions("cannot write " + path.string()));
  CHECK(content_of(path) == "old");
}

TEST_CASE("a replaced file keeps its permissions and the links to it", "[io]") {
  const ScratchFolder folder;
  fs::permissions(folder.write("target", "old"), fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("target", folder / "link");
  io::write_file(folder / "link", "new");
  CHECK(is_symlink(folder / "link"));
  CHECK(content_of(folder / "target") == "new");
  CHECK(status(folder / "target").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
}

TEST_CASE("paths that will not do are named with the cause", "[io]") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(io::check_writable(folder / "no" / "out"), mentions("there is no folder"));
  CHECK_THROWS_WITH(io::check_writable(folder.path()), mentions("it is a folder"));
  CHECK_THROWS_WITH(io::read_file(folder / "absent"), mentions("absent: No such file"));
  CHECK_THROWS_WITH(io::read_file(folder.path()), mentions("it is a folder"));
}

TEST_CASE("a file that is replaced keeps its owner and permissions", "[io]") {
  const ScratchFolder folder;
  const std::filesystem::path path = folder.write("a.txt", "old");
  const uid_t owner = geteuid() == 0 ? 4321 : geteuid();  // Only root can give a file away.
  REQUIRE(chown(path.c_str(), owner, getegid()) == 0);
  REQUIRE(chmod(path.c_str(), 0640) == 0);
  shrom::io::write_file(path, "new");
  struct stat status {};
  REQUIRE(stat(path.c_str(), &status) == 0);
  CHECK(status.st_uid == owner);
  CHECK((status.st_mode & 0777) == 0640);
}

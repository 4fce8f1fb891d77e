#include <shrom/io/svg.hpp>

#include "support/catch.hpp"
#include "support/files.hpp"
#include "support/samples.hpp"

using namespace shrom;

TEST_CASE("a path has relative steps in tenths, and no point that adds nothing", "[io]") {
  const geometry::Shape shape(geometry::Outline{{0, 0}, {1, 0}, {2, 0}, {2, 0.001}, {2, 1.26}});
  CHECK(io::path_data(shape, {10, -10}, {5, 20}) == "M5 20l20 0 0-12.6z");
}

TEST_CASE("a contact sheet has each shape, under a caption that stays text", "[io]") {
  const ScratchFolder folder;
  geometry::Shapes shapes = blobs(2);
  shapes.add(geometry::Shape());
  shapes.id = {"<b>&\"", "bell\a\xff", "empty"};
  io::write_sheet(folder / "sheet.svg", shapes, 2);
  const std::string sheet = content_of(folder / "sheet.svg");
  CHECK_THAT(sheet, mentions(">&lt;b&gt;&amp;&quot;</text>") && mentions(">bell\ufffd\ufffd<") && mentions(">empty<"));
  CHECK_THAT(sheet, !mentions("nan"));
  CHECK(std::ranges::count(sheet, 'M') == 2);
}

#include <shrom/io/file.hpp>

#include "cli/inputs.hpp"
#include "commands/commands.hpp"
#include "report/page.hpp"
#include "report/page_data.hpp"

namespace shrom::cli {
namespace {

void run_report(Call& call) {
  Inputs inputs;
  std::string title;
  std::string films_file;
  Index clusters = 0;
  const auto paths =
      call.parse({{"Options",
                   {call.output_option("the page, as NAME.html"),
                    option("title", title, "TEXT", "in place of the model's file name"),
                    option("films", films_file, "INPUT", "sequences to play, in place of those of the corpus"),
                    option("clusters", clusters, {0, report::Colouring::most_categories},
                           "K of k-means; 0: chosen from the data")}},
                  inputs.options()},
                 2);
  const std::string extension = io::extension_of(call.output());
  require_usage(extension == ".html" || extension == ".htm",
                "the report goes to a .html file; `shrom figure` writes SVG");
  io::check_writable(call.output());
  const Model model = Model::load(paths[0]);
  const Shapes shapes = inputs.read(call, std::span(paths).subspan(1));
  const Shapes films = inputs.read_if_named(call, films_file);
  require(films_file.empty() || !report::playable_sequences(films).empty(), films_file,
          ": it has no sequence of two or more frames at different times");

  // The page may be mailed, so it names the files without their folders.
  const auto name_of = [](const std::filesystem::path& path) { return (path / "").parent_path().filename().string(); };
  std::string sources = name_of(paths[0]) + " and " + name_of(paths[1]);
  if (paths.size() > 2) sources += text(", with ", paths.size() - 2, " more");
  const report::Atlas atlas(model, shapes, clusters, call.execution());
  const std::string page = report::page(atlas, films_file.empty() ? atlas.shapes() : films,
                                        title.empty() ? name_of(paths[0]) : title, sources, call.execution());
  io::write_file(call.output(), page);

  const Index rejected = shapes.size() - atlas.shapes().size();
  call.json.set("shapes", atlas.shapes().size()).set("rejected", rejected).set("bytes", page.size());
  call.json.set("output", call.output().string());
  call.say(text("Wrote a report on ", atlas.shapes().size(), " shapes",
                rejected > 0 ? text(" and ", rejected, " rejected ones") : "", " to ", call.output().string(), " (",
                brief(page.size() / 1e6), " MB)."));
}

}  // namespace

const Command report_command{"report", "MODEL INPUT... -o report.html",
                             "write a page on which to see and walk the latent",
                             "One HTML file that opens offline: the map with live decoding, sequences as films, "
                             "sliders for the parameters, and\n"
                             "the model's quality. A section appears if the shapes and the model support it.",
                             run_report};

}  // namespace shrom::cli

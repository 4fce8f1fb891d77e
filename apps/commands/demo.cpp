#include <shrom/codes.hpp>
#include <shrom/fit.hpp>
#include <shrom/interpolation.hpp>
#include <shrom/io/file.hpp>
#include <shrom/io/shapes_file.hpp>
#include <shrom/io/svg.hpp>

#include "commands/commands.hpp"
#include "commands/summaries.hpp"
#include "jet/campaign.hpp"
#include "report/page.hpp"
#include "report/shape_figures.hpp"

namespace shrom::cli {
namespace {

/// The file by which a folder is known to be an earlier demo's, so that its files may be replaced.
constexpr const char* demo_guide = "demo.txt";

constexpr const char* demo_guide_text = R"(Made by `shrom demo` from simulated drops. The same by single commands:

shrom simulate -o drops.npz
shrom fit drops.npz -o drops.shrom
shrom encode drops.shrom drops.npz -o codes.csv
shrom decode drops.shrom --grid 18x12 -o lattice.svg
shrom simulate --films 6 --frames 11 --seed 1 -o observed.npz
shrom interpolate drops.shrom observed.npz --upsample 12 -o interpolated.npz --animation film.svg
shrom report drops.shrom drops.npz --films observed.npz -o report.html
)";

void prepare_demo_folder(const std::filesystem::path& folder) {
  io::make_folder(folder);
  require(is_empty(folder) ||
              (exists(folder / demo_guide) && io::read_file(folder / demo_guide).starts_with("Made by `shrom demo`")),
          folder.string(), " holds other files, which the demo might replace; name a new or empty folder");
  io::write_file(folder / demo_guide, demo_guide_text);
}

void run_demo(Call& call) {
  const auto began = std::chrono::steady_clock::now();
  jet::CampaignOptions plan;
  const auto paths =
      call.parse({{"Options", {option("frames", plan.frames, {300, 1e7}, "to simulate and learn from")}}}, 0, 1);
  const std::filesystem::path folder = paths.empty() ? "shrom-demo" : paths[0];
  prepare_demo_folder(folder);
  const Execution& execution = call.execution();
  const auto shoot = [&](const jet::CampaignOptions& campaign, const char* file) {
    Shapes frames = jet::simulate(jet::plan_campaign(campaign), jet::default_ohnesorge, execution);
    io::write_shapes(folder / file, frames);
    return frames;
  };

  call.say(text("Simulating ", plan.frames, " frames of inkjet drops, and learning their latent."));
  const Shapes shapes = shoot(plan, "drops.npz");
  const Model model = fit(shapes, {}, {execution});
  model.save(folder / "drops.shrom");
  report_model(call, model);

  call.say("Encoding them, decoding a lattice, and filling in six films of other shots from 11 frames each.");
  write_codes(folder / "codes.csv", model.encode(shapes, execution), shapes);
  io::write_sheet(folder / "lattice.svg", model.decode(model.grid(18, 12), execution), 18);
  const Shapes observed = shoot({.frames = 66, .frames_per_shot = 11, .filmed = true, .seed = 1}, "observed.npz");
  const Shapes filled = interpolate(model, observed, upsample(observed, 12), {}, execution);
  io::write_shapes(folder / "interpolated.npz", filled);
  io::write_file(folder / "film.svg", report::animation_figure(report::first_film("interpolated", filled, observed)));

  const std::filesystem::path page = absolute(folder / "report.html").lexically_normal();
  io::write_file(page, report::page(report::Atlas(model, shapes, 0, execution), observed, "Simulated inkjet drops",
                                    "drops.shrom and drops.npz", execution));
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  call.json.set("folder", folder.string()).set("output", page.string()).set("seconds", seconds);
  call.say(text("Done in ", brief(seconds), " s; ", demo_guide, " lists the same steps as commands. Open the report:\n",
                page.string()));
}

}  // namespace

const Command demo_command{
    "demo", "[DIR]", "simulate, fit and report in one go",
    "Simulates an inkjet campaign, fits a model, encodes, decodes, interpolates films that the model has not seen, "
    "and\n"
    "writes a report. All files go to DIR [shrom-demo], and the last line printed is the report's path.",
    run_demo};

}  // namespace shrom::cli

#include "page.hpp"

#include <shrom/io/svg.hpp>

#include "embedded.hpp"
#include "page_data.hpp"
#include "quality.hpp"

namespace shrom::report {
namespace {

/// Replaces each {{name}}, in one pass: whatever is put in stays as it is.
std::string filled_in(std::string_view form, const std::map<std::string_view, std::string>& parts) {
  std::string result;
  for (std::size_t open = 0; (open = form.find("{{")) != std::string_view::npos;) {
    const std::size_t close = form.find("}}", open);
    (result += form.substr(0, open)) += parts.at(form.substr(open + 2, close - open - 2));
    form.remove_prefix(close + 2);
  }
  return result += form;
}

}  // namespace

std::string page(const Atlas& atlas, const Shapes& sequences, std::string_view title, std::string_view sources,
                 const Execution& execution) {
  std::string scripts;
  for (const std::string_view script : embedded::scripts) scripts += script;
  const std::string summary = text(counted(atlas.shapes().size()), " shapes \u00b7 dimension ", atlas.model.dimension(),
                                   " \u00b7 recipe ", atlas.model.options.recipe);
  return filled_in(embedded::page[0], {{"title", io::escape_markup(title)},
                                       {"summary", io::escape_markup(summary)},
                                       {"sources", io::escape_markup(sources)},
                                       {"version", version()},
                                       {"style", std::string(embedded::style[0])},
                                       {"predictions", predictions_html(atlas, execution)},
                                       {"quality", quality_html(atlas, execution)},
                                       {"data", page_data(atlas, sequences, execution).text()},
                                       {"scripts", scripts}});
}

}  // namespace shrom::report

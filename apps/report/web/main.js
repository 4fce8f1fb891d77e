// Shows the sections that the data supports.

byId("map").hidden = false;
byId("sequences").hidden = data.films.length === 0;
byId("parameters").hidden = !data.parameters;
for (const section of document.querySelectorAll("section:not([hidden])")) {
  document.querySelector("nav").append(element("a", { href: `#${section.id}` }, section.getAttribute("aria-label")));
}

const pathsMap = data.films.length > 0 ? startFilms() : null;
startExplorer((axes) => pathsMap?.reset(axes));
if (data.parameters) startParameters();

// The map section: the map's controls, the outline under the pointer, and the sweep of each coordinate.

const option = (words, value) => element("option", { value }, words);

function showLegend(map) {
  const { categories, colours, keys, missing, low, high } = map.colouring;
  const swatch = (background, className = "") => element("i", { className, style: `background: ${background}` });
  let held = null;
  const single = (key) => {
    map.only = key;
    map.redraw();
  };
  const buttons = categories.map((name, key) => {
    const onclick = () => {
      single((held = held === key ? null : key));
      buttons.forEach((button, k) => button.setAttribute("aria-pressed", k === held));
    };
    const handlers = { onclick, onpointerenter: () => single(key), onpointerleave: () => single(held) };
    return element("button", handlers, swatch(colours[key]), element("bdi", {}, name));
  });
  const ramp = element(
    "span",
    {},
    rounded(low, high - low),
    swatch(`linear-gradient(90deg, ${colours})`, "ramp"),
    rounded(high, high - low),
  );
  byId("legend").replaceChildren(
    ...(categories.length > 0 ? buttons : [ramp]),
    ...(keys.includes(255) ? [element("span", {}, swatch(missing), "not given")] : []),
    element("span", { className: "push" }, element("i", { className: "void" }), "no data"),
  );
  single(null);
}

/** A coordinate's slider, under the outlines that it passes through. */
function sweepRow(j, onInput) {
  const [min, max] = [data.map.low[j], data.map.high[j]];
  const slider = element("input", { type: "range", id: `z${j + 1}`, min, max, step: "any" });
  slider.oninput = () => onInput(slider.valueAsNumber);
  const value = element("output");
  const strip = svgElement("svg");
  const row = element(
    "div",
    { className: "sweep" },
    element("label", { htmlFor: slider.id }, axisName(j), value),
    strip,
    slider,
  );
  const show = (code) => {
    slider.value = value.value = code[j];
    const { top, bottom, width, height } = strip.getBoundingClientRect();
    const list = row.parentElement.getBoundingClientRect();
    if (bottom < list.top || top > list.bottom) return;
    const count = data.map.aspect > 1.6 ? 5 : 7;
    const cell = width / count;
    const outlines = times(count, (k) => {
      const node = code.with(j, min + ((max - min) * (k + 0.5)) / count);
      const shape = decode(node);
      const kind = nearestShape(node).near ? "" : "guess";
      return [
        svgElement("rect", { x: cell * k + 1.5, width: Math.max(cell - 3, 0), height, rx: 4 }),
        shapeElement(shape, kind, boxOf(shape), [cell * (k + 0.5), height / 2], [cell - 9, height - 6]),
      ];
    });
    strip.replaceChildren(...outlines.flat());
  };
  return { row, show };
}

/** Calls `onAxes` when the user picks other axes. */
function startExplorer(onAxes) {
  const { captions, colourings, low, high, outlines, total, aspect } = data.map;
  const map = new LatentMap(byId("explorer"));
  const code = [];
  let nearest;
  let held = false;

  const markMap = () => {
    const ring = `${map.line([code])}m-7 0a7 7 0 1 0 14 0a7 7 0 1 0-14 0${held ? "m4 0h6m-3-3v6" : ""}`;
    const spot = `${map.line([nearest.code])}h0`;
    map.mark([
      ["link", map.line([code, nearest.code])],
      ["spot-halo", spot],
      ["spot", spot],
      ["halo", ring],
      ["ring", ring],
    ]);
  };
  const show = oncePerFrame(() => {
    showShapes(byId("decoded"), [[decode(code), nearest.near ? "" : "guess"]]);
    showShapes(byId("nearest"), [[unpackShape(outlines, nearest.index), "real"]]);
    byId("nearest-name").textContent = `Nearest: ${captions[nearest.index]}`;
    showStatus(byId("support"), nearest.near ? "among data" : "no data here", nearest.near ? "" : "warning");
    for (const sweep of sweeps) sweep.show(code);
    markMap();
  });
  const showLattice = () => {
    map.lattice = byId("lattice").checked ? code : null;
    map.redraw();
  };
  /** Sets the coordinates that `changes` has entries for. */
  const move = (changes) => {
    for (const [j, value] of Object.entries(changes)) code[j] = rounded(value, latentRange(j));
    nearest = nearestShape(code);
    if (Object.keys(changes).some((j) => !map.axes.includes(Number(j)))) map.redraw();
    show();
  };
  const sweeps = times(data.dimension, (j) => sweepRow(j, (value) => move({ [j]: value })));

  map.onDraw = markMap;
  map.onPoint = (place, clicked) => {
    if (clicked) held = !held;
    if (clicked || !held) move({ [map.axes[0]]: place[0], [map.axes[1]]: place[1] });
  };
  const selects = [byId("axis-x"), byId("axis-y")];
  for (const [k, select] of selects.entries()) {
    select.parentElement.hidden = data.dimension <= 2;
    select.append(...times(data.dimension, (j) => option(axisName(j), j)));
    select.value = k;
    select.onchange = () => {
      if (select.value === selects[1 - k].value) selects[1 - k].value = map.axes[k];
      map.reset(selects.map(({ value }) => Number(value)));
      onAxes(map.axes);
    };
  }
  byId("colouring").append(...colourings.map(({ name }, c) => option(name, c)));
  byId("colouring").onchange = ({ target }) => {
    map.colouring = colourings[target.value];
    showLegend(map);
  };
  byId("lattice").onchange = showLattice;
  byId("reset").onclick = () => map.reset();
  byId("go").onclick = () => move(nearest.code);
  byId("sweeps").append(...sweeps.map(({ row }) => row));
  byId("sweeps").onscroll = show;
  byId("coverage").textContent = [
    places[0].length < total && `The map shows ${counted(places[0].length)} of the ${counted(total)} shapes.`,
    captions.length < total && `The nearest is one of ${counted(captions.length)} outlines spread over the map.`,
    data.dimension > 2 && "The lattice is a slice at the sliders' values.",
    "Pale outlines are guesses.",
  ]
    .filter(Boolean)
    .join(" ");

  move(nearestShape(low.map((value, j) => (value + high[j]) / 2)).code);
  showLegend(map);
  showLattice();
  onResize(byId("pair"), () => {
    // Side by side or one above the other: whichever shows a typical shape larger.
    const { clientWidth, clientHeight } = byId("pair");
    byId("pair").classList.toggle("stacked", (clientHeight / 2 - 76) * aspect > clientWidth / 2 - 34 || aspect > 2.5);
    show();
  });
}

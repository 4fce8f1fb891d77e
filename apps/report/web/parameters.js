// The parameters section: a slider for each parameter, and the shape that they predict.

function startParameters() {
  const { names, low, high, examples, outlines } = data.parameters;
  const values = low.map((value, p) => rounded((value + high[p]) / 2, high[p] - value));
  let example = -1; // The real shape whose parameters the sliders are at, if any.
  let next = 0;

  const show = oncePerFrame(() => {
    const { shape, error, outside } = predict(values);
    const layers = [[shape, outside ? "guess" : example < 0 ? "" : "over"]];
    if (example >= 0) {
      const real = unpackShape(outlines, example);
      const shift = minus(centroid(shape), centroid(real));
      layers.unshift([real.map((body) => body.map((point) => plus(point, shift))), "real"]);
    }
    showShapes(byId("predicted"), layers);
    const bound = data.parameters.isSketch
      ? "a sketch; shrom predict gives a better shape, and its bound"
      : `IoU above ${(Math.floor(100 * (1 - error)) / 100).toFixed(2)}, nine times in ten`;
    showStatus(byId("envelope"), outside ? "outside the sampled settings" : bound, outside ? "warning" : "");
    byId("example-name").textContent =
      example < 0 ? "" : `In grey, centroids aligned: the real shape ${examples[example].caption}`;
  });

  const controls = names.map((name, p) => {
    const limits = { min: low[p], max: high[p], step: "any", disabled: low[p] === high[p], ariaLabel: name };
    const slider = element("input", { type: "range", ...limits });
    const number = element("input", { type: "number", ...limits });
    const put = (value) => (slider.value = number.value = values[p] = value);
    const set = (value) => {
      put(Number.isNaN(value) ? values[p] : clamp(value, low[p], high[p]));
      example = -1;
      show();
    };
    slider.oninput = () => set(rounded(slider.valueAsNumber, high[p] - low[p]));
    number.onchange = () => set(number.valueAsNumber);
    byId("sliders").append(element("bdi", {}, name), slider, number);
    put(values[p]);
    return put;
  });

  const showExample = () => {
    example = next++ % examples.length;
    controls.forEach((put, p) => put(rounded(examples[example].values[p], (high[p] - low[p]) / 10)));
    show();
  };
  Object.assign(byId("example"), { hidden: examples.length === 0, onclick: showExample });
  if (examples.length > 0) showExample();
  onResize(byId("predicted").parentElement, show);
}

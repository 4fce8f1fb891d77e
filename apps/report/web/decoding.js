// From a code, or from parameters, to an outline: nn::Mlp, Chart, Representation::to_shape and ParameterMap.

/** Adds x times the weights, which have a row for each entry of x, to y. */
function addProduct(y, x, weights) {
  for (let i = 0, at = 0; i < x.length; i++) {
    const factor = x[i];
    for (let j = 0; j < y.length; j++) y[j] += factor * weights[at++];
  }
  return y;
}

function runNetwork({ layers, silu, shortcut, scale, mean }, input) {
  const x = Float64Array.from(input);
  let y = x;
  for (const { weights, bias, leak } of layers) {
    y = addProduct(new Float64Array(bias), y, weights);
    if (bias === layers.at(-1).bias) break;
    y = y.map(silu ? (value) => value / (1 + Math.exp(-value)) : (value) => (value > 0 ? value : leak * value));
  }
  if (shortcut) addProduct(y, x, shortcut);
  return scale ? y.map((value, j) => value * scale[j] + mean[j]) : y;
}

function decodeWith(network, input, { size, position = [0, 0], angle = 0 }) {
  const form = data.representation;
  const output = runNetwork(network, input);
  const pairs = times(form.curveWidth / 2, (i) => [output[2 * i], output[2 * i + 1]]);
  const wave = (i, k) => (2 * Math.PI * i * (k - (pairs.length - 1) / 2)) / form.points;
  // The pose sets the size in the end, so an SRVF need not be normalised, nor steps be made an SRVF and back.
  const steps = {
    srvf: () => (network.writesSteps ? pairs : pairs.map((q) => scaled(q, norm(q)))),
    xy: () => stepsOf(pairs),
    fourier: () => stepsOf(times(form.points, (i) => sumPoints(pairs.map((c, k) => turned(c, wave(i, k)))))),
  }[form.kind]();
  const gaps = Array.from(output.subarray(form.curveWidth), (gap) => (network.writesSteps ? gap : gap / form.gapUnit));

  let shape = split(steps, gaps, form.splitting);
  if (form.untangle) {
    const largest = Math.max(...shape.map((body) => area([body])));
    for (const body of shape) {
      const isHole = form.hasHoles && signedArea(body) < 0 && area([body]) < largest;
      untangle(body, isHole, form.mostRoundsAPoint);
    }
    shape = separate(shape, form.separation);
  }
  shape = posed(shape, size, position, angle);
  return form.untangle ? constrained(shape, size, position) : shape;
}

function posed(shape, size, position, angle) {
  const form = data.representation;
  const length = perimeter(shape);
  const own = form.sizeByLength ? length : Math.sqrt(Math.max(area(shape), form.leastArea * length ** 2));
  const centre = centroid(shape);
  const place = (point) => plus(position, turned(scaled(minus(point, centre), own > 0 ? size / own : 0), angle));
  return shape.map((body) => body.map(place));
}

/** Gives a posed shape the corpus's symmetry and walls. */
function constrained(shape, size, origin) {
  const form = data.representation;
  const { axes, mirrors, walls, nearLine } = form.constraints;
  for (const { direction } of axes) shape = aboutAxis(shape, { origin, direction }, form);
  for (const { direction } of mirrors) shape = aboutMirror(shape, { origin, direction });
  const snap = (point, line) => (Math.abs(heightAbove(line, point)) < nearLine * size ? footOn(line, point) : point);
  shape = posed(shape, size, [...axes, ...mirrors].reduce(snap, origin), 0);
  return walls.reduce((open, wall) => ontoWall(open, wall, form.constraints), shape);
}

const decode = (code) => decodeWith(data.decoder, code.slice(0, data.dimension), { size: data.typicalSize });

function predict(values) {
  const { low, high, lowInput, highInput, settings, ...map } = data.parameters;
  const input = values.map((value, p) => {
    if (!(high[p] > low[p])) return lowInput[p];
    return ((highInput[p] - lowInput[p]) * (value - low[p])) / (high[p] - low[p]) + lowInput[p];
  });
  const [logSize, x, y, cosine, sine] = runNetwork(map.pose, input);
  const distanceTo = (row) => Math.hypot(...input.map((value, p) => value - settings[row * input.length + p]));
  return {
    shape: decodeWith(map.shape, input, { size: Math.exp(logSize), position: [x, y], angle: Math.atan2(sine, cosine) }),
    error: Math.min(1, map.errorFactor * Math.exp(runNetwork(map.error, input)[0])),
    outside: Math.min(...times(settings.length / input.length, distanceTo)) > map.reach,
  };
}

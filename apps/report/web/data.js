// The data that packing.cpp wrote into the page.

const data = JSON.parse(document.getElementById("data").textContent, (key, value) => {
  if (value?.base64 === undefined) return value;
  const letters = atob(value.base64);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return new globalThis[`${value.type}Array`](bytes.buffer);
});

const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));

/** Shape i of a pack of outlines. A shape is a list of bodies, a body a list of points, and a point [x, y]. */
function unpackShape({ boxes, points, bodyEnds, shapeEnds }, i) {
  const [x, y, step] = boxes.subarray(3 * i);
  return times(shapeEnds[i + 1] - shapeEnds[i], (b) => {
    const [first, end] = bodyEnds.subarray(shapeEnds[i] + b);
    return times(end - first, (k) => [x + step * points[2 * (first + k)], y + step * points[2 * (first + k) + 1]]);
  });
}

/** The dots of the map: one array for each coordinate. */
const places = data.map.origin.map((origin, j, all) => {
  const count = data.map.steps.length / all.length;
  return new Float32Array(data.map.steps.subarray(j * count, (j + 1) * count)).map(
    (s) => origin + s * data.map.step[j],
  );
});

/** Of the dots that have an outline, the nearest to a code, and whether it is near enough to count as data there. */
function nearestShape(code) {
  let index = 0;
  let least = Infinity;
  for (let i = 0; i < data.map.captions.length; i++) {
    let squares = 0;
    for (let j = 0; j < data.dimension && squares < least; j++) squares += (places[j][i] - code[j]) ** 2;
    if (squares >= least) continue;
    index = i;
    least = squares;
  }
  return { index, code: places.map((column) => column[index]), near: Math.sqrt(least) <= data.map.reach };
}

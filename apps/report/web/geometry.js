// What decoding needs of geometry/src/curve: outline.cpp, srvf.cpp and crossings.cpp.

const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];
const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];
const scaled = (a, factor) => [a[0] * factor, a[1] * factor];
const turned = (a, angle) => plus(scaled(a, Math.cos(angle)), scaled([-a[1], a[0]], Math.sin(angle)));
const norm = (a) => Math.sqrt(a[0] * a[0] + a[1] * a[1]);
const cross = (a, b) => a[0] * b[1] - a[1] * b[0];
const sum = (items, of) => items.reduce((total, item, i) => total + of(item, i), 0);
const sumPoints = (points) => points.reduce(plus, [0, 0]);
const after = (body, i) => body[(i + 1) % body.length];

const stepsOf = (body) => body.map((point, i) => minus(after(body, i), point));
const signedArea = (body) => sum(body, (point, i) => cross(point, after(body, i))) / 2;
/** Holes run the other way than outlines. */
const area = (shape) => Math.abs(sum(shape, signedArea));
const perimeter = (shape) => sum(shape, (body) => sum(stepsOf(body), norm));

function centroid(shape) {
  const total = sum(shape, signedArea);
  if (total === 0) return scaled(sumPoints(shape.flat()), 1 / shape.flat().length);
  const moments = shape.map((body) => {
    const parts = body.map((point, i) => scaled(plus(point, after(body, i)), cross(point, after(body, i))));
    return sumPoints(parts);
  });
  return scaled(sumPoints(moments), 1 / (6 * total));
}

/** The points that the steps lead through, once their mean is taken off so that they close. */
function integrateClosed(steps) {
  const drift = scaled(sumPoints(steps), 1 / steps.length);
  const points = [[0, 0]];
  for (const step of steps.slice(0, -1)) points.push(plus(points.at(-1), minus(step, drift)));
  return points;
}

/** Whether the ends of edge j of b lie on both sides of the line through edge i of a. */
function straddles(a, i, b, j) {
  const side = (point) => cross(minus(after(a, i), a[i]), minus(point, a[i]));
  return side(b[j]) * side(after(b, j)) < 0;
}

function findCrossing(body) {
  const size = boxOf([body]).size;
  const axis = size[0] >= size[1] ? 0 : 1;
  const extents = body.map((point, edge) => {
    const ends = [point[axis], after(body, edge)[axis]];
    return { edge, low: Math.min(...ends), high: Math.max(...ends) };
  });
  extents.sort((a, b) => a.low - b.low);
  for (const [first, { edge, high }] of extents.entries()) {
    for (let second = first + 1; extents[second]?.low <= high; second++) {
      const i = Math.min(edge, extents[second].edge);
      const j = Math.max(edge, extents[second].edge);
      if (j - i > 1 && j - i < body.length - 1 && straddles(body, i, body, j) && straddles(body, j, body, i)) {
        return [i, j];
      }
    }
  }
  return null;
}

function untangle(body, isHole, mostRoundsAPoint) {
  for (let round = 0; round < mostRoundsAPoint * body.length; round++) {
    const crossing = findCrossing(body);
    if (!crossing) break;
    const [i, j] = crossing;
    body.splice(i + 1, j - i, ...body.slice(i + 1, j + 1).reverse());
  }
  if (signedArea(body) < 0 !== isHole) body.push(...body.splice(1).reverse());
}

function boxOf(shape) {
  const low = [Infinity, Infinity];
  const high = [-Infinity, -Infinity];
  for (const body of shape) {
    for (const point of body) {
      for (let k = 0; k < 2; k++) {
        low[k] = Math.min(low[k], point[k]);
        high[k] = Math.max(high[k], point[k]);
      }
    }
  }
  return { middle: scaled(plus(low, high), 0.5), size: minus(high, low) };
}

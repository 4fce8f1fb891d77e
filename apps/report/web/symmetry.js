// geometry/src/curve/domain: walls.cpp and symmetry.cpp, function by function. The reasons are given there.

const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
const between = (a, b, part) => plus(a, scaled(minus(b, a), part));
const normalOf = (line) => [-line.direction[1], line.direction[0]];
const heightAbove = (line, point) => cross(line.direction, minus(point, line.origin));
const alongLine = (line, point) => dot(line.direction, minus(point, line.origin));
const footOn = (line, point) => plus(line.origin, scaled(line.direction, alongLine(line, point)));
const reflected = (line, point) => minus(point, scaled(normalOf(line), 2 * heightAbove(line, point)));

function reachOf(points, line) {
  const heights = points.map((point) => heightAbove(line, point));
  return { left: Math.max(0, ...heights), right: -Math.min(0, ...heights) };
}

/** The contours that lie wholly to the left of the line, and the left stretches of the others. */
function cutShape(shape, line) {
  const [whole, arcs] = [[], []];
  for (const body of shape) {
    const heights = body.map((point) => heightAbove(line, point));
    const start = heights.findIndex((height) => height <= 0);
    if (start < 0) whole.push(body);
    for (let k = 0; start >= 0 && k < body.length; k++) {
      const [i, j] = [(start + k) % body.length, (start + k + 1) % body.length];
      if (heights[i] <= 0 && heights[j] > 0) arcs.push([]);
      if (heights[i] > 0 !== heights[j] > 0) {
        arcs.at(-1).push(footOn(line, between(body[i], body[j], heights[i] / (heights[i] - heights[j]))));
      }
      if (heights[j] > 0) arcs.at(-1).push(body[j]);
    }
  }
  return { whole, arcs };
}

function clipShape(shape, wall) {
  const { whole, arcs } = cutShape(shape, wall);
  const sortedBy = (end) => [...arcs].sort((a, b) => alongLine(wall, a.at(end)) - alongLine(wall, b.at(end)));
  const byStart = sortedBy(0);
  const next = new Map(sortedBy(-1).map((arc, k) => [arc, byStart[k]]));
  for (const first of next.keys()) {
    const body = [];
    for (let arc = first; next.has(arc); ) {
      body.push(...arc);
      const following = next.get(arc);
      next.delete(arc);
      arc = following;
    }
    whole.push(body);
  }
  return whole;
}

function aboutMirror(shape, mirror) {
  const { whole, arcs } = cutShape(shape, mirror);
  const imageOf = (points) => points.map((point) => reflected(mirror, point)).reverse();
  const unfolded = [...whole, ...arcs.map((arc) => [...arc, ...imageOf(arc.slice(1, -1))]), ...whole.map(imageOf)];
  return unfolded.length > 0 ? unfolded : shape;
}

function isSectionOfRing(shape, body, axis) {
  const reach = reachOf(body, axis);
  const image = reflected(axis, boxOf([body]).middle);
  const holdsImage = ({ middle, size }) => [0, 1].every((k) => Math.abs(image[k] - middle[k]) <= size[k] / 2);
  const isAcross = (other) => reachOf(other, axis)[reach.left > 0 ? "left" : "right"] === 0;
  return Math.min(reach.left, reach.right) === 0 && shape.some((other) => isAcross(other) && holdsImage(boxOf([other])));
}

/** The way from one tip to the other, and how far each of its points lies along it. */
function sideBetween(body, from, to) {
  const count = (to.edge - from.edge + body.length) % body.length;
  const points = [from.point, ...times(count, (k) => after(body, from.edge + k)), to.point];
  const walked = [0];
  for (let i = 1; i < points.length; i++) walked.push(walked[i - 1] + norm(minus(points[i], points[i - 1])));
  return { points, parts: walked.map((way) => way / walked.at(-1)), length: walked.at(-1) };
}

function meanSide(body, axis, { leastRadius }, mostRoundsAPoint) {
  const own = { origin: centroid([body]), direction: axis.direction };
  const tips = body.flatMap((from, edge) => {
    const [a, b] = [heightAbove(own, from), heightAbove(own, after(body, edge))];
    return a > 0 === b > 0 ? [] : [{ edge, point: between(from, after(body, edge), a / (a - b)) }];
  });
  if (tips.length < 2) return [];
  tips.sort((a, b) => alongLine(own, a.point) - alongLine(own, b.point));
  if (heightAbove(own, body[tips[0].edge]) > 0) tips.reverse();
  const side = sideBetween(body, tips[0], tips.at(-1));
  const other = sideBetween(body, tips.at(-1), tips[0]);
  const inner = side.points.flatMap((point, i) => {
    const part = 1 - side.parts[i];
    if (Math.min(part, 1 - part) < leastRadius) return [];
    const j = other.parts.findIndex((end) => end >= part);
    const within = (part - other.parts[j - 1]) / (other.parts[j] - other.parts[j - 1]);
    const twin = between(other.points[j - 1], other.points[j], within);
    const radius = Math.max(cross(axis.direction, minus(point, twin)) / 2, leastRadius * side.length);
    return [plus(footOn(axis, between(point, twin, 0.5)), scaled(normalOf(axis), radius))];
  });
  const half = [footOn(axis, tips[0].point), ...inner, footOn(axis, tips.at(-1).point)];
  untangle(half, signedArea(body) < 0, mostRoundsAPoint);
  return [half];
}

function aboutAxis(shape, axis, form) {
  const sideOf = (body) => meanSide(body, axis, form.constraints, form.mostRoundsAPoint);
  const half = shape.flatMap((body) => (isSectionOfRing(shape, body, axis) ? [body] : sideOf(body)));
  return half.length > 0 ? aboutMirror(half, axis) : shape;
}

function ontoWall(shape, wall, { deepest, ripple, flatSlope }) {
  const { left, right } = reachOf(shape.flat(), wall);
  if (right === 0) return shape;
  const lift = scaled(normalOf(wall), right > deepest * (left + right) ? right : 0);
  const lifted = shape.map((body) => body.map((point) => plus(point, lift)));
  const tolerance = ripple * Math.max(...boxOf(shape).size);
  const settled = (point, i, body) => {
    const tangent = minus(after(body, i), body.at(i - 1));
    const facesWall = dot(tangent, wall.direction) * flatSlope > Math.abs(dot(tangent, normalOf(wall)));
    return heightAbove(wall, point) < tolerance && facesWall ? footOn(wall, point) : point;
  };
  const clipped = clipShape(lifted.map((body) => body.map(settled)), wall);
  return clipped.length > 0 ? clipped : lifted;
}

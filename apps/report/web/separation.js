// geometry/src/assembly/separation.cpp, function by function. The reasons are given there.

function contains(body, point) {
  const passes = (a, b) => a[1] > 0 !== b[1] > 0 && cross(a, b) > 0 === b[1] > 0;
  return sum(body, (corner, i) => passes(minus(corner, point), minus(after(body, i), point))) % 2 === 1;
}

function crossEachOther(a, b) {
  const [boxA, boxB] = [boxOf([a]), boxOf([b])];
  if ([0, 1].some((k) => 2 * Math.abs(boxA.middle[k] - boxB.middle[k]) > boxA.size[k] + boxB.size[k])) return false;
  return a.some((_, i) => b.some((_, j) => straddles(a, i, b, j) && straddles(b, j, a, i)));
}

function obstacle(body, isHole, settled) {
  const crossed = settled.find((other) => crossEachOther(other, body));
  if (crossed) return crossed;
  const innermost = settled.findLast((other) => contains(other, body[0])) ?? body;
  const isInABody = innermost !== body && signedArea(innermost) > 0;
  return isInABody === isHole ? null : innermost;
}

/** The contour where it has found room, or null. */
function makeRoom(body, isHole, settled, { firstAmount, halvings, mostShrinking, mostPush }) {
  const other = obstacle(body, isHole, settled);
  if (!other) return body;
  const centre = centroid([body]);
  const apart = minus(centre, centroid([other]));
  const push = scaled(norm(apart) > 0 ? scaled(apart, 1 / norm(apart)) : [1, 0], Math.sqrt(area([other])));
  const shrunk = (point, amount) => plus(centre, scaled(minus(point, centre), 1 / (1 + amount)));
  const at = (amount) => body.map((point) => (isHole ? shrunk(point, amount) : plus(point, scaled(push, amount))));
  let [tooLittle, enough] = [0, firstAmount];
  while (obstacle(at(enough), isHole, settled)) {
    if (enough >= (isHole ? mostShrinking : mostPush)) return null;
    [tooLittle, enough] = [enough, 2 * enough];
  }
  for (let round = 0; round < halvings; round++) {
    const middle = (tooLittle + enough) / 2;
    if (obstacle(at(middle), isHole, settled)) tooLittle = middle;
    else enough = middle;
  }
  return at(enough);
}

function separate(shape, constants) {
  const placed = new Map();
  for (const body of [...shape].sort((a, b) => area([b]) - area([a]))) {
    const moved = makeRoom(body, signedArea(body) < 0, [...placed.values()], constants);
    if (moved) placed.set(body, moved);
  }
  return shape.map((body) => placed.get(body)).filter(Boolean);
}

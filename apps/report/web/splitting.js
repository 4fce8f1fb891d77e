// geometry/src/assembly/splitting.cpp, function by function. The reasons are given there, and the constants
// come from splitting.hpp through page_data.cpp.

function findLegs(gaps, { mostlyGap, leastSharpGap, fadedGap }) {
  const n = gaps.length;
  const gap = (i) => gaps[i % n];
  const isNone = (i) => gap(i) === 0;
  const origin = gaps.indexOf(Math.min(...gaps));
  const legs = [];
  for (let i = origin + 1, freeFrom = origin; i < origin + n; i++) {
    const sharp = gap(i) > leastSharpGap && isNone(i - 1) && (isNone(i + 1) || isNone(i + 2));
    if (gap(i) <= mostlyGap && !sharp) continue;
    let first = i;
    let last = i;
    while (last + 1 < origin + n && gap(last + 1) > mostlyGap) last++;
    if (sharp && !isNone(i + 1)) last = i + 1;
    while (first > freeFrom && gap(first - 1) >= fadedGap) first--;
    let lowest = last;
    while (last + 1 < origin + n && gap(last + 1) >= fadedGap && gap(last + 1) <= mostlyGap) {
      last++;
      if (gap(last) < gap(lowest)) lowest = last;
    }
    if (gap(last + 1) > mostlyGap) last = lowest;
    legs.push({ first, end: last + 1 });
    freeFrom = last + 1;
    i = last;
  }
  return legs;
}

/** The legs that have a partner. */
function pairLegs(legs, steps, { pairingBonus }) {
  const points = integrateClosed(steps);
  const bonus = pairingBonus * perimeter([points]);
  const apart = (i, j) => norm(minus(points[i % points.length], points[j % points.length]));
  // best[i][j] is the best pairing of the legs from i up to j.
  const best = times(legs.length + 1, () => times(legs.length + 1, () => ({ total: 0, pairs: [] })));
  for (let i = legs.length - 1; i >= 0; i--) {
    best[i] = [...best[i + 1]];
    for (let k = i + 1; k < legs.length; k++) {
      const [out, back] = [legs[i], legs[k]];
      const miss = apart(out.first, back.end) + apart(out.end, back.first);
      const gain = apart(out.first, out.end) + apart(back.first, back.end) + bonus - miss;
      for (let j = k + 1; j <= legs.length; j++) {
        const [inner, rest] = [best[i + 1][k], best[k + 1][j]];
        const total = gain + inner.total + rest.total;
        if (total > best[i][j].total) best[i][j] = { total, pairs: [[out, back], ...inner.pairs, ...rest.pairs] };
      }
    }
  }
  for (const [out, back] of best[0][legs.length].pairs) [out.partner, back.partner] = [back, out];
  return legs.filter((leg) => leg.partner);
}

function takeOut(leg, steps, solid, gaps, { purityPower, longLeg, nearlyAllGap }) {
  const span = times(leg.end - leg.first, (k) => (leg.first + k) % gaps.length);
  const moment = (power) => sum(span, (i) => Math.min(1, gaps[i]) ** power);
  const weighted = span.map((i) => scaled(steps[i], Math.min(1, gaps[i]) ** purityPower));
  const rate = scaled(sumPoints(weighted), 1 / moment(purityPower));
  const mass = moment(1);
  const plateau = mass >= longLeg ? moment(purityPower + 1) / moment(purityPower) : 1;
  let taken = 0;
  Object.assign(leg, { middle: leg.first, displacement: [0, 0] });
  for (const [k, i] of span.entries()) {
    const gap = Math.min(1, gaps[i] / plateau);
    if (taken + gap / 2 < mass / plateau / 2) leg.middle = leg.first + k + 1;
    taken += gap;
    solid[i] = 1 - gap;
    const part = scaled(gap > nearlyAllGap ? steps[i] : rate, gap);
    steps[i] = minus(steps[i], part);
    leg.displacement = plus(leg.displacement, part);
  }
}

function gatherBody(entry, legs, steps, solid, body, { shortestEdge }) {
  const edges = [];
  let leg = entry;
  do {
    const next = after(legs, legs.indexOf(leg));
    const stretch = edges.length;
    let step = [0, 0];
    for (let i = leg.middle, part = 0; i < next.middle + (next === legs[0] ? steps.length : 0); i++) {
      step = plus(step, steps[i % steps.length]);
      part += solid[i % steps.length];
      if (part < shortestEdge) continue;
      edges.push(step);
      step = [0, 0];
      part = 0;
    }
    edges.push(edges.length === stretch ? step : plus(edges.pop(), step));
    Object.assign(next, { body, vertex: edges.length });
    leg = next.partner;
  } while (leg !== entry);
  return integrateClosed(edges);
}

function split(steps, gaps, constants) {
  const { gapKnee, longestConnector, leastPoints } = constants;
  const legs = pairLegs(findLegs(gaps, constants), steps, constants);
  if (legs.length === 0) return [integrateClosed(steps)];
  const solid = steps.map(() => 1);
  for (const leg of legs) takeOut(leg, steps, solid, gaps, constants);
  const entries = [legs.at(-1), ...legs.filter((leg) => leg.partner.first > leg.first)];
  const shape = entries.map((entry, body) => gatherBody(entry, legs, steps, solid, body, constants));

  const knee = gapKnee * perimeter(shape);
  const vertexOf = (leg) => shape[leg.body][leg.vertex % shape[leg.body].length];
  for (let b = 1; b < shape.length; b++) {
    const [out, back] = [entries[b], entries[b].partner];
    const connector = scaled(minus(out.displacement, back.displacement), 0.5);
    const length = norm(connector) / knee;
    const gap = scaled(connector, Math.sinh(Math.min(length, longestConnector)) / length || 1);
    const shift = minus(plus(vertexOf(out), gap), vertexOf(back));
    shape[b] = shape[b].map((point) => plus(point, shift));
  }
  const bodies = shape.filter((body) => body.length >= leastPoints);
  return bodies.length > 0 ? bodies : [shape.flat()];
}

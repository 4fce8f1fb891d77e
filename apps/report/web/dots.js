// The corpus as pixels. A canvas's own calls would take a second for this many dots, so they are stamped by hand.

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** Blends a disc into `image` for each dot whose key has a colour. A dot lies at origin + scale * (xs[i], -ys[i]). */
function stampDots(image, { xs, ys, origin, scale, radius, opacity, keys, colours }) {
  const { width, height, data: bytes } = image;
  const pixels = new Int32Array(bytes.buffer);
  const reach = Math.ceil(radius - 0.5);
  const offsets = [];
  const covers = [];
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const cover = Math.round(256 * opacity * clamp(radius + 0.5 - Math.hypot(x, y), 0, 1));
      if (cover < 16) continue;
      offsets.push(y * width + x);
      covers.push(cover);
    }
  }
  const inks = Int32Array.from({ length: 256 }, (_, key) =>
    colours[key] ? channels(colours[key]).reduceRight((ink, channel) => (ink << 8) | channel) : -1,
  );
  const [left, top] = origin;
  // Backwards, since the first dots are the rare ones and belong on top.
  for (let i = xs.length - 1; i >= 0; i--) {
    const x = left + scale * xs[i];
    const y = top - scale * ys[i];
    const ink = inks[keys[i]];
    if (ink < 0 || x < reach || y < reach || x >= width - reach || y >= height - reach) continue;
    const centre = (y | 0) * width + (x | 0);
    for (let k = 0; k < offsets.length; k++) {
      const below = pixels[centre + offsets[k]];
      const cover = covers[k];
      const redBlue = (Math.imul(ink & 0xff00ff, cover) + Math.imul(below & 0xff00ff, 256 - cover)) >>> 8;
      const green = ((ink & 0xff00) * cover + (below & 0xff00) * (256 - cover)) >>> 8;
      pixels[centre + offsets[k]] = 0xff000000 | (redBlue & 0xff00ff) | (green & 0xff00);
    }
  }
}

/** The part of a plane that lies within reach of some shape, as a coarse grid over the whole of it. */
function landOf(xs, ys) {
  const { reach, captions } = data.map;
  const cell = reach / 8;
  const { middle, size } = boxOf([captions.map((_, i) => [xs[i], ys[i]])]);
  const [columns, rows] = size.map((side) => Math.min(Math.ceil(side / cell) + 20, 2048));
  // Where far outliers would make the grid too large, it keeps to the surroundings of the middle dot.
  const centre = [xs, ys].map((values, k) =>
    [columns, rows][k] < 2048 ? middle[k] : values.slice(0, captions.length).sort()[captions.length >> 1],
  );
  const corner = [centre[0] - (columns * cell) / 2, centre[1] + (rows * cell) / 2];
  const canvas = element("canvas", { width: columns, height: rows });
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.fillStyle = "#fff";
  for (let i = 0; i < captions.length; i++) {
    context.beginPath();
    context.arc((xs[i] - corner[0]) / cell, (corner[1] - ys[i]) / cell, reach / cell, 0, 2 * Math.PI);
    context.fill();
  }
  return { canvas, corner, cell };
}

/** The pattern that stands for "no data". */
function hatching(ratio) {
  const side = Math.round(7 * ratio);
  const tile = element("canvas", { width: side, height: side });
  const context = tile.getContext("2d", { willReadFrequently: true });
  context.fillStyle = "#f3f5f7";
  context.fillRect(0, 0, side, side);
  context.fillStyle = "#d8dee4";
  for (let i = 0; i < side; i++) context.fillRect(i, side - 1 - i, Math.round(ratio), 1);
  return context.createPattern(tile, "repeat");
}

// A view of the latent that pans and zooms, with both axes to one scale.

const mapMargin = [50, 36]; // Left of the plot and below it, for the axes.
const latentRange = (j) => data.map.high[j] - data.map.low[j];
const axisName = (j) => (j < data.dimension ? `z${j + 1}` : "");

class LatentMap {
  axes = [0, 1];
  colouring = data.map.colourings[0];
  only = null; // The one key that keeps its colour, if any.
  faint = false;
  lattice = null; // The code whose other coordinates the lattice is decoded at, if there is to be one.
  onPoint = () => {}; // Is given the place under the pointer, and whether it was clicked.
  onDraw = () => {};

  #canvas = element("canvas");
  #marks = svgElement("svg");
  #ground = element("canvas");
  #groundKey = "";
  #land = null;
  #nodes = new Map();
  #centre = null;
  #zoom = 1;
  #size = [1, 1];

  constructor(host) {
    const button = (sign, title, factor) =>
      element("button", { title, onclick: () => this.#zoomAbout(this.pixelOf(this.#centre), factor) }, sign);
    const buttons = element(
      "div",
      { className: "zoom" },
      button("+", "Zoom in", 1.6),
      button("−", "Zoom out", 1 / 1.6),
    );
    host.append(this.#canvas, this.#marks, buttons);
    this.reset();
    onResize(host, () => {
      this.#size = [Math.max(host.clientWidth - mapMargin[0], 1), Math.max(host.clientHeight - mapMargin[1], 1)];
      this.#draw();
    });
    this.#listen();
  }

  redraw = oncePerFrame(() => this.#draw());

  reset(axes = this.axes) {
    this.axes = axes;
    this.#centre = axes.map((j) => (data.map.low[j] + data.map.high[j]) / 2);
    this.#zoom = 1;
    this.#land = null;
    this.redraw();
  }

  /** Pixels to one unit of the latent. */
  get #scale() {
    return (this.#zoom / 1.14) * Math.min(...this.axes.map((j, k) => this.#size[k] / latentRange(j)));
  }

  pixelOf([x, y]) {
    const [width, height] = this.#size;
    const scale = this.#scale;
    return [mapMargin[0] + width / 2 + scale * (x - this.#centre[0]), height / 2 - scale * (y - this.#centre[1])];
  }

  #placeOf(pixel) {
    const [x, y] = scaled(minus(pixel, this.pixelOf(this.#centre)), 1 / this.#scale);
    return plus(this.#centre, [x, -y]);
  }

  /** Path data through some codes. */
  line = (codes) => `M${codes.map((code) => this.pixelOf(this.axes.map((j) => code[j] ?? 0))).join(" ")}`;

  /** Lays paths, each [class, path data], over the map. */
  mark(paths) {
    this.#marks.style.clipPath = `inset(0 0 ${mapMargin[1]}px ${mapMargin[0]}px)`;
    this.#marks.replaceChildren(...paths.map(([kind, d]) => svgElement("path", { class: kind, d })));
  }

  #zoomAbout(pixel, factor) {
    const before = this.#placeOf(pixel);
    this.#zoom = clamp(this.#zoom * factor, 0.1, 100);
    this.#centre = plus(this.#centre, minus(before, this.#placeOf(pixel)));
    this.redraw();
  }

  #listen() {
    const canvas = this.#canvas;
    const pixelAt = (event) => [event.offsetX, event.offsetY];
    const point = (event, clicked) => {
      const inside = event.offsetX >= mapMargin[0] && event.offsetY <= this.#size[1];
      if (inside) this.onPoint(this.#placeOf(pixelAt(event)), clicked);
    };
    let drag = null;
    canvas.onpointerdown = (event) => {
      drag = { from: pixelAt(event), place: this.#placeOf(pixelAt(event)), moved: false };
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (!drag) return point(event, false);
      drag.moved ||= norm(minus(pixelAt(event), drag.from)) > 4;
      if (!drag.moved) return;
      this.#centre = plus(this.#centre, minus(drag.place, this.#placeOf(pixelAt(event))));
      this.redraw();
    };
    canvas.onpointerup = (event) => drag?.moved || point(event, true);
    canvas.onlostpointercapture = () => (drag = null);
    // A plain scroll is left to the page, or a map that fills the screen could never be scrolled past.
    canvas.onwheel = (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.#zoomAbout(pixelAt(event), Math.exp(-clamp(event.deltaY, -30, 30) / 100));
    };
  }

  #draw() {
    const ratio = window.devicePixelRatio;
    const [width, height] = this.#size;
    this.#drawGround(ratio);
    this.#canvas.width = Math.round((width + mapMargin[0]) * ratio);
    this.#canvas.height = Math.round((height + mapMargin[1]) * ratio);
    const context = this.#canvas.getContext("2d");
    context.drawImage(this.#ground, Math.round(mapMargin[0] * ratio), 0);
    context.scale(ratio, ratio);
    this.#drawAxes(context);
    context.beginPath();
    context.rect(mapMargin[0], 0, width, height);
    context.clip();
    if (this.lattice) this.#drawLattice(context);
    this.onDraw();
  }

  #drawGround(ratio) {
    const { colourings } = data.map;
    const key = [this.axes, this.#centre, this.#zoom, this.#size, ratio, colourings.indexOf(this.colouring), this.only];
    if (this.#groundKey === (this.#groundKey = key.join())) return;
    const [width, height] = this.#size.map((side) => Math.ceil(side * ratio));
    const context = Object.assign(this.#ground, { width, height }).getContext("2d", { willReadFrequently: true });
    const pixelOf = (place) => scaled(minus(this.pixelOf(place), [mapMargin[0], 0]), ratio);
    const scale = this.#scale * ratio;
    const [xs, ys] = this.axes.map((j) => places[j]);
    context.fillStyle = hatching(ratio);
    context.fillRect(0, 0, width, height);
    const { canvas, corner, cell } = (this.#land ??= landOf(xs, ys));
    context.drawImage(canvas, ...pixelOf(corner), canvas.width * cell * scale, canvas.height * cell * scale);

    const image = context.getImageData(0, 0, width, height);
    const radius = clamp(0.2 * this.#zoom ** 0.7 * Math.sqrt((width * height) / xs.length), 0.75 * ratio, 3.4 * ratio);
    const { keys, missing } = this.colouring;
    const colours = Object.assign([...this.colouring.colours], { 255: missing });
    const dots = { xs, ys, origin: pixelOf([0, 0]), scale, radius, keys, opacity: 0.8 };
    const greyed = this.faint || this.only !== null;
    stampDots(image, { ...dots, colours: greyed ? colours.map(() => "#ccd3da") : colours });
    if (this.only !== null) stampDots(image, { ...dots, opacity: 1, colours: { [this.only]: colours[this.only] } });
    context.putImageData(image, 0, 0);
  }

  /** The places from the lower left corner of the plot to its upper right one. */
  get #window() {
    return [this.#placeOf([mapMargin[0], this.#size[1]]), this.#placeOf([mapMargin[0] + this.#size[0], 0])];
  }

  #drawAxes(context) {
    const [width, height] = this.#size;
    const [low, high] = this.#window;
    const step = roundStep(130 / this.#scale);
    Object.assign(context, { font: "12px system-ui, sans-serif", fillStyle: "#59636e", strokeStyle: "#8c959f" });
    context.textBaseline = "middle";
    context.strokeRect(mapMargin[0] + 0.5, 0.5, width - 1, height - 1);
    for (const k of [0, 1]) {
      context.textAlign = k === 0 ? "center" : "right";
      for (let i = Math.ceil(low[k] / step); axisName(this.axes[k]) && i * step <= high[k]; i++) {
        const [x, y] = this.pixelOf([i * step, i * step]);
        context.fillRect(...(k === 0 ? [x, height, 1, 4] : [mapMargin[0] - 4, y, 4, 1]));
        if (k === 0 ? x > mapMargin[0] + width - 14 : y < 6) continue;
        context.fillText(brief(i * step, 6), ...(k === 0 ? [x, height + 13] : [mapMargin[0] - 7, y]));
      }
    }
    Object.assign(context, { font: "600 13px system-ui, sans-serif", fillStyle: "#1f2328", textAlign: "center" });
    context.fillText(axisName(this.axes[0]), mapMargin[0] + width / 2, height + 29);
    context.save();
    context.rotate(-Math.PI / 2);
    context.fillText(axisName(this.axes[1]), -height / 2, 7);
    context.restore();
  }

  /** The nodes stand still in the latent, so panning decodes only the new ones. That is spread over some frames. */
  #drawLattice(context) {
    const root = Math.sqrt(clamp(data.map.aspect, 0.5, 2));
    const side = 2 ** (Math.round(3 * Math.log2(54 / this.#scale)) / 3);
    const step = [side * root, side / root];
    const room = scaled(step, 0.76 * this.#scale);
    const [low, high] = this.#window;
    const rows = data.dimension > 1 ? [Math.floor(low[1] / step[1]), high[1] / step[1] + 1] : [0, 1];
    const deadline = performance.now() + 8;
    if (this.#nodes.size > 5000) this.#nodes.clear();
    for (let row = rows[0]; row < rows[1]; row++) {
      for (let column = Math.floor(low[0] / step[0]); column < high[0] / step[0] + 1; column++) {
        const place = [column * step[0], row * step[1]];
        const code = Object.assign([...this.lattice], { [this.axes[0]]: place[0], [this.axes[1]]: place[1] });
        const key = code.join();
        if (!this.#nodes.has(key) && performance.now() < deadline) this.#nodes.set(key, latticeNode(code));
        if (this.#nodes.has(key)) drawNode(context, this.#nodes.get(key), this.pixelOf(place), room);
        else this.redraw();
      }
    }
  }
}

function latticeNode(code) {
  const shape = decode(code);
  const { middle, size } = boxOf(shape);
  return { path: new Path2D(pathData(shape, middle)), size, near: nearestShape(code).near };
}

function drawNode(context, { path, size, near }, pixel, room) {
  const [across, down] = fitScale(size, room);
  const placed = new Path2D();
  placed.addPath(path, new DOMMatrix([across, 0, 0, down, ...pixel]));
  Object.assign(context, { lineJoin: "round", fillStyle: "#ffffff78", strokeStyle: near ? "#1f2328" : "#bfc6ce" });
  if (near) context.fill(placed, "evenodd");
  context.stroke(placed);
}

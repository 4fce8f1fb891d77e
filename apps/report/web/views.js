// Small helpers for the page, and outlines as SVG. Text from the data only ever enters the page as text nodes.

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(high, Math.max(low, value));
const brief = (value, digits = 3) => String(Number(value.toPrecision(digits)));
const counted = (count) => count.toLocaleString("en");

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function svgElement(tag, attributes = {}, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

function showStatus(badge, words, kind = "") {
  badge.textContent = words;
  badge.className = badge.className.replace(/ (marked|warning)/, "") + (kind && ` ${kind}`);
}

/** A function that calls `work` before the next frame, once however often it is called until then. */
function oncePerFrame(work) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      work();
    });
  };
}

/** The greatest of 1, 2 and 5 times a power of ten that is at most `most`. */
function roundStep(most) {
  const decade = 10 ** Math.floor(Math.log10(most));
  return decade * ([5, 2].find((digit) => digit * decade <= most) ?? 1);
}

/** To about a thousandth of the range. What a control shows is then exactly what is decoded. */
function rounded(value, range) {
  const step = 10 ** Math.floor(Math.log10(range / 500));
  return range > 0 ? Number(brief(Math.round(value / step) * step, 14)) : value;
}

/** About the given origin, since a browser draws in single precision. */
const pathData = (shape, origin) => shape.map((body) => `M${body.map((p) => minus(p, origin)).join(" ")}z`).join("");

/** The scales along x and y that fit a size into a room without distortion. */
function fitScale(size, room) {
  const zoom = Math.min(room[0] / size[0], room[1] / size[1], 1e30);
  return [zoom, data.yDown ? zoom : -zoom];
}

function shapeElement(shape, kind, box, centre, room) {
  const transform = `translate(${centre}) scale(${fitScale(box.size, room)})`;
  return svgElement("path", { d: pathData(shape, box.middle), class: kind, transform });
}

/** Fills a view with layers, each [shape, class], so that `box` fits. Adds a scale bar. */
function showShapes(view, layers, box = boxOf(layers.flatMap(([shape]) => shape))) {
  const { width, height } = view.getBoundingClientRect();
  const room = [Math.max(width - 28, 1), Math.max(height - 38, 1)];
  const [zoom] = fitScale(box.size, room);
  const length = roundStep(70 / zoom);
  view.replaceChildren(
    ...layers.map(([shape, kind]) => shapeElement(shape, kind, box, [width / 2, height / 2 - 8], room)),
    svgElement("line", { class: "scale", x1: 10, x2: 10 + length * zoom, y1: height - 11, y2: height - 11 }),
    svgElement("text", { x: 16 + length * zoom, y: height - 7 }, `${brief(length)} ${data.lengthUnit}`.trim()),
  );
}

/** Calls `redraw` at first, and whenever the element's size changes. */
const onResize = (watched, redraw) => new ResizeObserver(redraw).observe(watched);

// The sequences section: paths through the map, and a film to play.

const filmSeconds = 6;

function unpackFilm(film) {
  const frames = times(film.times.length, (i) => unpackShape(film.outlines, i));
  const centres = frames.map(centroid);
  const centred = frames.flatMap((shape, i) => shape.map((body) => body.map((point) => minus(point, centres[i]))));
  return { ...film, frames, centres, whole: boxOf(frames.flat()), close: boxOf(centred) };
}

const filmCodes = (film) =>
  times(film.times.length, (i) => film.codes.subarray(i * data.dimension, (i + 1) * data.dimension));

/** Returns its map. */
function startFilms() {
  const map = Object.assign(new LatentMap(byId("paths")), { faint: true });
  const slider = byId("time");
  let film;
  let paths = [];
  let playing = null; // The moment of the last step, while it plays.

  const show = () => {
    const miss = (i) => Math.abs(film.times[i] - slider.valueAsNumber);
    const i = film.times.reduce((best, _, k) => (miss(k) < miss(best) ? k : best), 0);
    const observed = film.observed[i];
    const bodies = film.frames[i].length;
    const close = { middle: plus(film.centres[i], film.close.middle), size: film.close.size };
    showShapes(
      byId("frame"),
      [[film.frames[i], observed ? "observed" : ""]],
      byId("follow").checked ? close : film.whole,
    );
    const words = `${observed ? "observed" : "interpolated"} · ${bodies} ${bodies === 1 ? "body" : "bodies"}`;
    showStatus(byId("frame-kind"), words, observed ? "marked" : "");
    byId("clock").value = `t = ${rounded(film.times[i], (slider.max - slider.min) / 10)} ${data.timeUnit}`.trim();
    const spot = `${map.line([filmCodes(film)[i]])}h0`;
    map.mark([...paths, ["spot-halo", spot], ["spot", spot]]);
  };
  map.onDraw = () => {
    const codes = filmCodes(film);
    const anchors = codes.filter((_, i) => film.observed[i]).map((code) => `${map.line([code])}h0`);
    const others = data.films.map((other) => ["other", map.line(filmCodes(other))]);
    paths = [...others, ["halo", map.line(codes)], ["chosen", map.line(codes)], ["anchors", anchors.join("")]];
    show();
  };

  const choose = () => {
    film = unpackFilm(data.films[byId("film").value]);
    const [min, max] = [film.times[0], film.times.at(-1)];
    Object.assign(slider, { min, max, value: min });
    const tick = (i, className) =>
      element("i", { className, style: `left: ${(100 * (film.times[i] - min)) / (max - min)}%` });
    const changes = (i) => i > 0 && film.frames[i].length !== film.frames[i - 1].length;
    byId("ticks").replaceChildren(
      ...film.observed.flatMap((observed, i) => (observed ? [tick(i, "")] : [])),
      ...film.frames.flatMap((_, i) => (changes(i) ? [tick(i, "change")] : [])),
    );
    map.redraw();
  };
  const advance = (now) => {
    if (playing === null) return;
    slider.valueAsNumber += ((slider.max - slider.min) * clamp(now - playing, 0, 100)) / (1000 * filmSeconds);
    playing = now;
    show();
    if (atEnd()) play(false);
    else requestAnimationFrame(advance);
  };
  const atEnd = () => slider.max - slider.value < 1e-6 * (slider.max - slider.min);
  const play = (on) => {
    byId("play").textContent = on ? "Pause" : "Play";
    playing = on ? performance.now() : null;
    if (!on) return;
    if (atEnd()) slider.value = slider.min;
    requestAnimationFrame(advance);
  };

  byId("film").append(...data.films.map(({ name }, f) => option(name || "all frames", f)));
  byId("film").onchange = choose;
  byId("play").onclick = () => play(playing === null);
  byId("follow").onchange = show;
  slider.oninput = () => {
    play(false);
    show();
  };
  choose();
  return map;
}

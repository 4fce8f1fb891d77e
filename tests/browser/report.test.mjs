// Uses the report as a reader would, and compares what it draws with what the command writes.
// `./run test browser` runs this; SHROM names the command.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { after, before, test } from "node:test";

import { Browser } from "./browser.mjs";

const command = resolve(process.env.SHROM ?? "build/bin/shrom");
const folder = mkdtempSync(join(tmpdir(), "shrom-report-"));
const shrom = (line, ...more) => execFileSync(command, [...line.split(" "), ...more, "--quiet"], { cwd: folder });
const writeTable = (name, rows) => writeFileSync(join(folder, name), rows.map((row) => `${row}\n`).join(""));
const canvas = "#explorer canvas";
let browser;

before(() => {
  shrom("simulate --frames 600 -o drops.npz");
  shrom("simulate --films 1 --frames 11 --seed 1 -o film.npz");
  shrom("fit drops.npz --steps 400 --map-effort 0.2 --predictor network --bridge-effort 0 -o drops.shrom");
  shrom("report drops.shrom drops.npz --films film.npz -o drops.html");
  browser = new Browser();
});

after(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** Gives `work` the open page, and then checks that it has logged, thrown and requested nothing. */
async function withPage(name, work) {
  const page = await browser.open(join(folder, name));
  await work(page);
  assert.deepEqual(page.faults, []);
  await page.send("Page.close");
}

/** The shapes of a CSV file, in order: lists of bodies, which are lists of points. */
function readShapes(name) {
  const [header, ...rows] = readFileSync(join(folder, name), "utf8")
    .trim()
    .split(/\r?\n/)
    .map((row) => row.split(","));
  const [shape, body, x, y] = ["shape", "body", "x", "y"].map((column) => header.indexOf(column));
  const shapes = new Map();
  for (const row of rows) {
    if (!shapes.has(row[shape])) shapes.set(row[shape], []);
    (shapes.get(row[shape])[row[body] ?? 0] ??= []).push([Number(row[x]), Number(row[y])]);
  }
  return [...shapes.values()];
}

/** The topmost outline in a view. Checks that it is not distorted. */
async function drawn(page, view) {
  const [d, across, down] = await page.run((selector) => {
    const path = [...document.querySelectorAll(`${selector} path`)].at(-1);
    return [path.getAttribute("d"), path.getScreenCTM().a, path.getScreenCTM().d];
  }, view);
  assert.equal(across, Math.abs(down));
  return d.match(/M[^z]*/g).map((body) =>
    body
      .slice(1)
      .split(" ")
      .map((point) => point.split(",").map(Number)),
  );
}

/** The greatest distance from a point of either shape to the other's outline, over the size, once both are centred. */
function mismatch(...shapes) {
  const extents = (shape) =>
    [0, 1].map((k) => [Math.min, Math.max].map((end) => end(...shape.flat().map((p) => p[k]))));
  const [a, b] = shapes.map((shape) => {
    const [x, y] = extents(shape).map(([low, high]) => (low + high) / 2);
    return shape.map((body) => body.map((point) => [point[0] - x, point[1] - y]));
  });
  const toEdge = ([x, y], from, to) => {
    const [dx, dy, px, py] = [to[0] - from[0], to[1] - from[1], x - from[0], y - from[1]];
    const along = Math.min(1, Math.max(0, (px * dx + py * dy) / (dx * dx + dy * dy) || 0));
    return Math.hypot(px - along * dx, py - along * dy);
  };
  const toShape = (point, shape) =>
    Math.min(...shape.flatMap((body) => body.map((to, i) => toEdge(point, body.at(i - 1), to))));
  const worst = Math.max(...a.flat().map((point) => toShape(point, b)), ...b.flat().map((point) => toShape(point, a)));
  return worst / Math.max(...extents(b).map(([low, high]) => high - low));
}

function assertSameShapes(seen, expected, tolerance) {
  assert.deepEqual(
    seen.map((shape) => shape.length),
    expected.map((shape) => shape.length),
    "numbers of bodies",
  );
  const errors = seen.map((shape, i) => mismatch(shape, expected[i]));
  assert.ok(Math.max(...errors) < tolerance, `the outlines differ by ${errors.map((error) => error.toPrecision(2))}`);
}

const shownCode = async (page) => (await page.all(".sweep output")).map(Number);

/** Moves the pointer over the map and then each slider, and compares every outline with `shrom decode`. */
async function walk(page, model) {
  const codes = [];
  const seen = [];
  const look = async () => {
    codes.push(await shownCode(page));
    assert.notDeepEqual(codes.at(-1), codes.at(-2));
    seen.push(await drawn(page, "#decoded"));
  };
  for (let i = 0; i < 20; i++) {
    await page.hover(canvas, 0.15 + 0.037 * i, 0.1 + 0.75 * ((0.382 * i) % 1));
    await look();
  }
  for (let j = 1; j <= codes[0].length; j++) {
    await page.drag(`#z${j}`, [0.5, 0.5], [0.17 * j, 0.5]);
    await look();
  }
  writeTable("codes.csv", [codes[0].map((_, j) => `z${j + 1}`), ...codes]);
  shrom(`decode ${model} codes.csv -o decoded.csv`);
  assertSameShapes(seen, readShapes("decoded.csv"), 1e-4);
  return seen;
}

test("the outline under the pointer is that of shrom decode, with one body and with several", () =>
  withPage("drops.html", async (page) => {
    const bodies = (await walk(page, "drops.shrom")).map((shape) => shape.length);
    assert.ok(bodies.includes(1) && bodies.includes(2));
    assert.deepEqual(await page.all("nav a"), ["Map", "Sequences", "Parameters", "Quality"]);
    assert.deepEqual(await page.all("label.axis", "hidden"), [true, true]);
  }));

for (const options of [
  "paper",
  "plain",
  "geometric",
  "pod",
  "fourier",
  "default --dim 1",
  "default --chart standard --dim 3",
]) {
  test(`and so it is with --recipe ${options}`, () => {
    shrom(`fit drops.npz --recipe ${options} --steps 60 --map-effort 0 --bridge-effort 0 -o other.shrom`);
    shrom("report other.shrom film.npz -o other.html");
    return withPage("other.html", (page) => walk(page, "other.shrom"));
  });
}

for (const lines of ["--axis y=0 --mirror x=0", "--axis y=0 --wall x=0", "--mirror y=0 --wall x=0"]) {
  test(`and so it is with ${lines}, whose units the page shows`, () => {
    const rows = [["shape", "x", "y"]];
    for (let s = 0; s < 80; s++) {
      for (let k = 0; k <= 40; k++) {
        const [x, y] = [Math.cos((k * Math.PI) / 80), Math.sin((k * Math.PI) / 80)];
        rows.push([s, x * (1 + s / 60), y * (1 + 0.3 * Math.sin(s) * Math.cos(5 * x))]);
      }
    }
    writeTable("halves.csv", rows);
    shrom(`import halves.csv ${lines} --length-unit mm -o whole.npz`);
    shrom("fit whole.npz --steps 60 --map-effort 0 --bridge-effort 0 -o whole.shrom");
    shrom("report whole.shrom whole.npz -o whole.html");
    return withPage("whole.html", async (page) => {
      for (const shape of await walk(page, "whole.shrom")) {
        const image = shape.map((body) => body.map(([x, y]) => [x, -y]));
        assert.ok(mismatch(shape, image) < 1e-4);
      }
      assert.match((await page.all("#decoded text"))[0], / mm$/);
    });
  });
}

test("above two dimensions, the pointer moves the two coordinates that are picked", () => {
  shrom("fit drops.npz --recipe pod --dim 4 --map-effort 0 --bridge-effort 0 -o four.shrom");
  shrom("report four.shrom drops.npz -o four.html");
  return withPage("four.html", async (page) => {
    await page.choose("#axis-x", "z4");
    await page.choose("#axis-y", "z3");
    await page.hover(canvas, 0.3, 0.7);
    const from = await shownCode(page);
    await page.hover(canvas, 0.7, 0.3);
    assert.deepEqual(
      (await shownCode(page)).map((z, j) => Math.sign(z - from[j])),
      [0, 0, 1, 1],
    );
  });
});

test("the map pans, zooms about the pointer, holds on a click, and says where no data lies", () =>
  withPage("drops.html", async (page) => {
    const codeAt = (...at) => page.hover(canvas, ...at).then(() => shownCode(page));
    const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
    const start = await codeAt(0.5, 0.5);
    await page.drag(canvas, [0.5, 0.5], [0.3, 0.4]);
    const width = apart(start, await codeAt(0.6, 0.4));
    assert.ok(apart(start, await codeAt(0.3, 0.4)) < 0.01 * width);
    await page.mouse(canvas, ["mouseWheel", 0.3, 0.4, { deltaX: 0, deltaY: -100, modifiers: 2 }]);
    await page.settle();
    assert.ok(apart(start, await codeAt(0.6, 0.4)) < 0.8 * width);
    assert.ok(apart(start, await codeAt(0.3, 0.4)) < 0.01 * width);

    await page.click("#reset");
    await page.click(canvas, 0.08, 0.02);
    assert.deepEqual(await shownCode(page), await codeAt(0.5, 0.5));
    assert.deepEqual(await page.all("#support"), ["no data here"]);
    await page.click("#go");
    assert.deepEqual(await page.all("#support"), ["among data"]);

    // The nearest shape is the one that it is named as, and its code is where the map has it.
    const index = Number((await page.all("#nearest-name"))[0].match(/\d+/));
    shrom("import drops.npz -o drops.csv");
    assertSameShapes([await drawn(page, "#nearest")], [readShapes("drops.csv")[index]], 2e-3);
    shrom("encode drops.shrom drops.npz -o all.csv");
    const row = readFileSync(join(folder, "all.csv"), "utf8").split("\n")[index + 1].split(",");
    assert.ok(apart(row.slice(1), await shownCode(page)) < 0.01 * width);
  }));

test("the parameters' sliders draw the shape of shrom predict", () =>
  withPage("drops.html", async (page) => {
    const rows = [await page.all("#sliders bdi")];
    const seen = [];
    for (const name of rows[0]) {
      await page.drag(`#sliders [type=range][aria-label=${name}]`, [0.5, 0.5], [(0.37 * rows.length) % 1, 0.5]);
      rows.push(await page.all("#sliders [type=number]", "value"));
      assert.notDeepEqual(rows.at(-1), rows.at(-2));
      seen.push(await drawn(page, "#predicted"));
    }
    writeTable("settings.csv", rows);
    shrom("predict drops.shrom settings.csv -o predicted.csv");
    assertSameShapes(seen, readShapes("predicted.csv"), 2e-4);
  }));

test("where kriging predicts, the page calls its network's shape a sketch, and gives it no bound", async () => {
  shrom("fit drops.npz --recipe pod --map-effort 0.05 --predictor kriging --bridge-effort 0 -o kriged.shrom");
  shrom("report kriged.shrom drops.npz -o kriged.html");
  await withPage("kriged.html", async (page) => {
    await drawn(page, "#predicted");
    assert.match((await page.all("#envelope"))[0], /sketch/);
  });
});

test("the time slider plays the film of shrom interpolate through pinch-off, and marks the observed frames", () =>
  withPage("drops.html", async (page) => {
    assert.equal((await page.all("#ticks i:not(.change)")).length, 11);
    const clock = async () => Number((await page.all("#clock"))[0].slice("t = ".length));
    const moments = [];
    const seen = [];
    for (const part of [0, 0.13, 0.27, 0.36, 0.55, 0.84]) {
      await page.drag("#time", [0.5, 0.5], [part, 0.5]);
      moments.push(await clock());
      seen.push(await drawn(page, "#frame"));
      assert.match((await page.all("#frame-kind"))[0], part === 0 ? /^observed/ : /^interpolated/);
    }
    shrom("interpolate drops.shrom film.npz --upsample 24 -o film.csv");
    const film = readShapes("film.csv");
    assertSameShapes(
      seen,
      moments.map((time) => film[Math.round((time / 150) * 240)]),
      2e-3,
    );
    assert.ok(seen[0].length === 1 && seen.some((shape) => shape.length > 1));

    await page.click("#play");
    while ((await page.all("#play"))[0] === "Pause") await page.settle();
    assert.equal(await clock(), 150);
  }));

test("names with markup, quotes and other scripts appear as typed, and sections without data do not appear", () => {
  const labels = ["</script><b>bold</b>", "{{data}} & 'single' \"double\"", "<!-- 液滴  капля", "قطرة"];
  const model = '<i>a "b" &amp; 滴.shrom';
  const quoted = (words) => `"${words.replaceAll('"', '""')}"`;
  const rows = [["shape", "x", "y", "label", quoted("<u>size")]];
  for (let s = 0; s < 60; s++) {
    for (let k = 0; k < 30; k++) {
      const [x, y] = [Math.cos(k * 0.2094), Math.sin(k * 0.2094)];
      rows.push([`<s>${s}`, x * (1 + s / 40), y * (1 + (x * (s % 4)) / 9), quoted(labels[s % 4]), s]);
    }
  }
  writeTable("named.csv", rows);
  shrom("fit named.csv --recipe pod --map-effort 0 -o named.shrom");
  copyFileSync(join(folder, "named.shrom"), join(folder, model));
  shrom("report -o named.html", model, "named.csv");
  return withPage("named.html", async (page) => {
    assert.deepEqual((await page.all("#legend bdi", "innerText")).sort(), labels.sort());
    assert.deepEqual(await page.all("title:not(svg *), h1"), [model, model]);
    assert.ok((await page.all("#colouring option")).includes("<u>size"));
    assert.match((await page.all("#nearest-name"))[0], /<s>\d+/);
    assert.ok((await page.all("figcaption bdi")).some((name) => /^<s>\d+$/.test(name)));
    assert.deepEqual(await page.all("b, s, u, h1 i"), []);
    assert.deepEqual(await page.all("nav a"), ["Map", "Quality"]);
  });
});

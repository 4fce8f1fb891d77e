// Drives headless Chromium through the DevTools protocol, over a pair of pipes.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";

function findBrowser() {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  for (const name of ["chromium", "chromium-browser", "google-chrome"]) {
    for (const folder of process.env.PATH.split(delimiter)) {
      try {
        accessSync(join(folder, name), constants.X_OK);
        return join(folder, name);
      } catch {
        // Not in this folder.
      }
    }
  }
  throw new Error("Chromium is not on PATH; install it, or name it in CHROMIUM");
}

export class Browser {
  #profile = mkdtempSync(join(tmpdir(), "shrom-browser-"));
  #process;
  #waiting = new Map();
  #listeners = new Map();
  #calls = 0;

  constructor() {
    const flags = [
      ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"],
      ...[
        "--disable-component-update",
        "--disable-sync",
        "--remote-debugging-pipe",
        `--user-data-dir=${this.#profile}`,
      ],
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // As root it does not start otherwise.
    ];
    this.#process = spawn(findBrowser(), flags, { stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"] });
    this.#process.on("exit", () => this.#waiting.forEach(({ reject }) => reject(new Error("the browser has ended"))));
    let rest = "";
    this.#process.stdio[4].setEncoding("utf8").on("data", (chunk) => {
      const messages = (rest + chunk).split("\0");
      rest = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
  }

  #receive({ id, result, error, sessionId, method, params }) {
    if (id === undefined) return this.#listeners.get(sessionId)?.(method, params);
    const { resolve, reject } = this.#waiting.get(id);
    this.#waiting.delete(id);
    return error ? reject(new Error(error.message)) : resolve(result);
  }

  #send(method, params = {}, sessionId = undefined) {
    const id = ++this.#calls;
    this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    return new Promise((resolve, reject) => this.#waiting.set(id, { resolve, reject }));
  }

  /** Opens a file in a window of a small laptop's size. */
  async open(file, { width = 1366, height = 700, deviceScaleFactor = 1 } = {}) {
    const { targetId } = await this.#send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.#send("Target.attachToTarget", { targetId, flatten: true });
    const page = new Page((method, params) => this.#send(method, params, sessionId));
    const url = pathToFileURL(file).href;
    let onLoad;
    const loaded = new Promise((resolve) => (onLoad = resolve));
    this.#listeners.set(sessionId, (method, params) => {
      if (method === "Page.loadEventFired") onLoad();
      if (method === "Runtime.exceptionThrown") page.faults.push(params.exceptionDetails.exception?.description);
      if (method === "Runtime.consoleAPICalled") page.faults.push(`console.${params.type}: ${params.args[0]?.value}`);
      if (method === "Log.entryAdded") page.faults.push(params.entry.text);
      const address = method === "Network.requestWillBeSent" ? params.request.url : url;
      if (address !== url && !address.startsWith("data:")) page.faults.push(`request for ${address}`);
    });
    for (const domain of ["Page", "Runtime", "Log", "Network"]) await page.send(`${domain}.enable`);
    await page.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor, mobile: false });
    await page.send("Page.navigate", { url });
    await loaded;
    await page.settle();
    return page;
  }

  async close() {
    const ended = once(this.#process, "exit");
    this.#send("Browser.close").catch(() => {}); // It may end before it answers.
    await ended;
    rmSync(this.#profile, { recursive: true, force: true, maxRetries: 5 });
  }
}

class Page {
  /** Every exception, console message and request for anything but the page itself. */
  faults = [];

  constructor(send) {
    this.send = send;
  }

  /** Runs a function in the page. Its arguments and result go as JSON. */
  async run(work, ...values) {
    const expression = `(${work})(...${JSON.stringify(values)})`;
    const answer = await this.send("Runtime.evaluate", { expression, awaitPromise: true, returnByValue: true });
    if (answer.exceptionDetails) throw new Error(answer.exceptionDetails.exception.description);
    return answer.result.value;
  }

  /** Waits until what has been asked for is drawn. */
  settle() {
    return this.run(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
  }

  /** A property of each element that matches. */
  all(selector, property = "textContent") {
    return this.run((s, p) => [...document.querySelectorAll(s)].map((found) => found[p]), selector, property);
  }

  /** Sends mouse events, each [type, across, down, more], at fractions of an element's width and height. */
  async mouse(selector, ...events) {
    const box = await this.run((s) => {
      document.querySelector(s).scrollIntoView({ block: "center" });
      return document.querySelector(s).getBoundingClientRect().toJSON();
    }, selector);
    for (const [type, across, down, more] of events) {
      const at = { x: Math.round(box.x + across * box.width), y: Math.round(box.y + down * box.height) };
      await this.send("Input.dispatchMouseEvent", { type, ...at, ...more });
    }
    await this.settle();
  }

  hover(selector, across, down) {
    return this.mouse(selector, ["mouseMoved", across, down]);
  }

  drag(selector, from, to) {
    const left = { button: "left", clickCount: 1 };
    const events = [
      ["mousePressed", ...from, left],
      ["mouseMoved", ...to, left],
      ["mouseReleased", ...to, left],
    ];
    return this.mouse(selector, ["mouseMoved", ...from], ...events);
  }

  click(selector, across = 0.5, down = 0.5) {
    return this.drag(selector, [across, down], [across, down]);
  }

  async choose(selector, words) {
    await this.run(
      (s, w) => {
        const select = document.querySelector(s);
        select.selectedIndex = [...select.options].findIndex((option) => option.textContent === w);
        select.dispatchEvent(new Event("change"));
      },
      selector,
      words,
    );
    await this.settle();
  }
}

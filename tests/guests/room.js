// A server on loopback, and the real clients around it: terminals in tmux, OpenSSH and Chromium.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { PREAMBLE } from "../../assets/web/generated/constants.js";
import { Inbox } from "../../assets/web/session/frames.js";

const TARGET = resolve(import.meta.dirname, "../../target");
export const SCREENSHOTS = join(TARGET, "screenshots");
export const BINARY = resolve(process.env.TERMPLACE ?? join(TARGET, "debug/termplace"));
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 30_000);

export const PHONE = {
  viewport: { width: 390, height: 740 },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
  reducedMotion: "reduce",
};
export const PACKS = {
  typed: "Which planet is known as the red one?*Mars\n",
  choices: "#Q Which is <b>largest</b>?\n^ Jupiter\nA Mars\nB Jupiter\nC Venus\nD Saturn\n",
};
export const DESKTOP = { viewport: { width: 1440, height: 810 }, reducedMotion: "reduce" };

export async function eventually(check, patienceMs = PATIENCE_MS) {
  for (const deadline = Date.now() + patienceMs; ; await sleep(25)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export class Room {
  #terminals = 0;
  #complaints = [];
  /** A promise, so that pages that are opened together share one. */
  #browser;

  /** Everything ends with the test. */
  constructor(test) {
    this.home = mkdtempSync(join(tmpdir(), "termplace-"));
    this.options = {
      cwd: this.home,
      env: { ...process.env, TERMPLACE_HOME: this.home, TMUX: "", LC_ALL: "C.UTF-8" },
      encoding: "utf8",
    };
    test.after(async () => {
      await (await this.#browser)?.close();
      this.#tmux("kill-server");
      await this.stop();
      // A terminal that is hung up on still saves its view.
      await eventually(() => rmSync(this.home, { recursive: true, force: true }));
      assert.deepEqual(this.#complaints, []);
    });
  }

  /** Writes a file where the commands run, and returns its path. */
  write(name, content) {
    writeFileSync(join(this.home, name), content);
    return join(this.home, name);
  }

  /** Starts a server, on the same ports if there has been one. */
  async host(line) {
    const isFirst = !this.banner;
    const ports = `--port ${this.banner?.address.split(":")[1] ?? 0} --ssh-port ${this.banner?.ssh_port ?? 0}`;
    this.server = spawn(BINARY, `${line} --json --bind 127.0.0.1 ${ports}`.split(" "), {
      ...this.options,
      stdio: ["ignore", "pipe", "ignore"],
    });
    this.stopped = once(this.server, "exit");
    const [first] = await Promise.race([
      once(createInterface(this.server.stdout), "line"),
      this.stopped,
    ]);
    assert.equal(typeof first, "string", `termplace ${line} has exited`);
    this.banner = JSON.parse(first);
    // If the port after the game's was taken, the page is on one that a restart would not find again.
    if (this.banner.web_port === Number(this.banner.address.split(":")[1]) + 1) return;
    await this.stop();
    if (isFirst) this.banner = undefined;
    await this.host(line);
  }

  async stop() {
    this.server?.kill("SIGKILL");
    await this.stopped;
  }

  run(...words) {
    return this.runAlone(...words, "--server", this.banner.address);
  }

  /** A command that needs no server. */
  runAlone(...words) {
    return execFileSync(BINARY, words, { ...this.options, stdio: "pipe" });
  }

  /** Like `run`, but does not wait. */
  start(...words) {
    const options = { ...this.options, stdio: "ignore" };
    return spawn(BINARY, [...words, "--server", this.banner.address], options);
  }

  join(flags, size) {
    return this.terminal([BINARY, "join", this.banner.address, ...flags.split(" ")], size);
  }

  /** An ssh command that uses nothing of this machine's own. `key` is a kind of key, if it is to have one. */
  ssh(name, key, ...flags) {
    if (key) spawnSync("ssh-keygen", ["-q", "-t", key, "-N", "", "-f", key], this.options);
    const identity = key
      ? ["-i", key, "-o", "IdentitiesOnly=yes"]
      : ["-o", "PubkeyAuthentication=no"];
    const options = [
      "IdentityAgent=none",
      "UserKnownHostsFile=known",
      "StrictHostKeyChecking=accept-new",
      "LogLevel=ERROR",
    ];
    return [
      "ssh",
      "-F",
      "/dev/null",
      ...options.flatMap((option) => ["-o", option]),
      ...identity,
      ...flags,
      "-p",
      `${this.banner.ssh_port}`,
      `${name}@127.0.0.1`,
    ];
  }

  terminal(command, [columns, rows] = [80, 24]) {
    const name = `t${this.#terminals++}`;
    this.#tmux(
      "new-session",
      "-d",
      "-s",
      name,
      "-x",
      `${columns}`,
      "-y",
      `${rows}`,
      "sh",
      "-c",
      '"$@"; echo "exit $?"; exec cat',
      "sh",
      ...command,
    );
    const screen = (...flags) => this.#tmux("capture-pane", "-p", ...flags, "-t", `${name}:`);
    return {
      screen,
      send: (keys) => this.#tmux("send-keys", "-t", `${name}:`, "-l", keys),
      resize: (columns, rows) =>
        this.#tmux("resize-window", "-t", `${name}:`, "-x", `${columns}`, "-y", `${rows}`),
      expect: (text) =>
        eventually(() => assert.ok(screen().includes(text), `no ${text} in\n${screen()}`)),
    };
  }

  /** A browser of its own, joined as `name`, or without one only watching. */
  async page(device, name) {
    const page = await this.blankPage(device);
    await page.goto(new URL(name ? "." : "?watch", this.banner.web).href);
    if (name) await page.giveName(name);
    return page;
  }

  /** A tab in a browser of its own, or in that of `sibling`. */
  async blankPage(device, sibling) {
    this.#browser ??= chromium.launch({
      executablePath:
        process.env.CHROMIUM ??
        execFileSync("sh", ["-c", "command -v chromium"], this.options).trim(),
      args: ["--disable-gpu", "--disable-quic"],
    });
    const browser = await this.#browser;
    const page = await (sibling?.context() ?? (await browser.newContext(device))).newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => this.#complaints.push(error.stack));
    page.on(
      "console",
      (line) => line.text().includes("Content Security") && this.#complaints.push(line.text()),
    );
    page.on(
      "request",
      (request) =>
        /^(blob:)?https?:\/\/127\.0\.0\.1:/.test(request.url()) ||
        this.#complaints.push(request.url()),
    );
    page.expect = (text) => page.getByText(text).filter({ visible: true }).first().waitFor();
    page.photograph = (file) => {
      mkdirSync(SCREENSHOTS, { recursive: true });
      return page.screenshot({ path: join(SCREENSHOTS, `${file}.png`) });
    };
    // A control that has only just come up takes no tap.
    page.tapUntilHidden = async (selector) => {
      await page.locator(selector).waitFor();
      await eventually(async () => {
        if (await page.isVisible(selector)) await page.tap(selector);
        await page.locator(selector).waitFor({ state: "hidden", timeout: 500 });
      });
    };
    page.giveName = async (name) => {
      await page.fill("#name", name);
      await page.keyboard.press("Enter");
    };
    return page;
  }

  #tmux(...words) {
    return spawnSync("tmux", ["-u", "-f", "/dev/null", "-S", "tmux.socket", ...words], this.options)
      .stdout;
  }
}

/** Where a pixel is on a page that shows the whole of a 64x40 canvas. */
export async function spot(page, x, y) {
  // The view follows a key or a tap in the next frame.
  await page.evaluate(() => new Promise(requestAnimationFrame));
  const box = await page.locator("#view").boundingBox();
  const covered = await page.locator("#lasting").evaluate((it) => it.offsetHeight);
  const scale = 0.96 * Math.min(box.width / 64, (box.height - covered) / 40);
  const top = Math.max(covered, box.height / 2 - 20 * scale);
  return { x: box.width / 2 + (x + 0.5 - 32) * scale, y: top + (y + 0.5) * scale };
}

/** `slack` is for a colour that the browser has mixed, and so has rounded its own way. */
export function expectColor(page, x, y, rgb, slack = 0) {
  const read = (view, { x, y }) => [
    ...view.getContext("2d").getImageData(x * devicePixelRatio, y * devicePixelRatio, 1, 1).data,
  ];
  return eventually(async () => {
    const found = await page.locator("#view").evaluate(read, await spot(page, x, y));
    const isClose = [...rgb, 255].every(
      (wanted, index) => Math.abs(found[index] - wanted) <= slack,
    );
    assert.ok(isClose, `${x},${y} is ${found}, not ${rgb}`);
  });
}

/** An uncompressed 24-bit BMP, from a function that gives each pixel's red, green and blue. */
export function bitmap(width, height, colorAt) {
  const stride = Math.ceil((3 * width) / 4) * 4;
  const file = Buffer.alloc(54 + stride * height);
  file.write("BM");
  for (const [at, value] of [
    [2, file.length],
    [10, 54],
    [14, 40],
    [18, width],
    [22, height],
    [26, 0x180001],
  ])
    file.writeUInt32LE(value, at);
  for (let y = 0; y < height; y++)
    for (let x = 0; x < width; x++)
      file.set([...colorAt(x, y)].reverse(), 54 + (height - 1 - y) * stride + 3 * x);
  return file;
}

/** Every message that a page sends from now on. */
export function recordSent(page) {
  const sent = [];
  page.on("websocket", (socket) => {
    const inbox = new Inbox("ClientMessage", PREAMBLE.length);
    socket.on("framesent", ({ payload }) => sent.push(...inbox.push(payload)));
  });
  const content = (message) => message.Request?.request ?? message.Move ?? message;
  return (kind) =>
    sent.map(content).flatMap((it) => (it === kind ? [it] : kind in Object(it) ? [it[kind]] : []));
}

export const [WHITE, RED, ORANGE, BLUE] = [
  [255, 255, 255],
  [0xe5, 0, 0],
  [0xe5, 0x95, 0],
  [0, 0x83, 0xc7],
];

/** Touches a page's canvas. Each move is a list of fingers, and each finger is where `spot` says. */
export async function touch(page, ...moves) {
  const [device, box] = [
    await page.context().newCDPSession(page),
    await page.locator("#view").boundingBox(),
  ];
  for (const [index, fingers] of moves.entries())
    await device.send("Input.dispatchTouchEvent", {
      type: index ? "touchMove" : "touchStart",
      touchPoints: fingers.map(({ x, y }, id) => ({ id, x: box.x + x, y: box.y + y })),
    });
  await device.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

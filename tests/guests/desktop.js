// A virtual X display with a real terminal on it, read by its pixels and worked by key and mouse.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { eventually, SCREENSHOTS } from "./room.js";

const SIZE = [1400, 1250];

/** How to run a command in each terminal, and by how much its colours may be off. */
export const TERMINALS = {
  kitty: {
    command:
      "kitty --config NONE -o remember_window_size=no -o initial_window_width=1380 -o initial_window_height=1230",
    tolerance: 0,
  },
  // Sixel gives its colours in percent.
  xterm: {
    command: "xterm -ti vt340 -fa DejaVuSansMono -fs 11 -geometry 152x64+0+0 -e",
    tolerance: 2,
  },
  foot: { command: "foot --config /dev/null", tolerance: 2, needsWayland: true },
};

export class Desktop {
  #processes = [];

  constructor(room, test) {
    this.room = room;
    test.after(() => this.#processes.reverse().forEach((process) => process.kill()));
  }

  async open(name, command) {
    const { home, options } = this.room;
    this.terminal = TERMINALS[name];
    this.env = { ...options.env, LIBGL_ALWAYS_SOFTWARE: "1", XDG_RUNTIME_DIR: home, HOME: home };
    // Without -noreset it restarts each time that xdotool leaves, and turns away a terminal that is just starting.
    const display = this.#start(
      `Xvfb -noreset -displayfd 1 -nolisten tcp -screen 0 ${SIZE.join("x")}x24 -fbdir .`,
    );
    this.env.DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
    if (this.terminal.needsWayland) {
      const size = `--width=${SIZE[0]} --height=${SIZE[1]}`;
      this.#start(
        `weston --backend=x11-backend.so --use-pixman --shell=kiosk-shell.so --socket=w ${size}`,
      );
      await eventually(() => readFileSync(join(home, "w.lock")));
      this.env.WAYLAND_DISPLAY = "w";
    }
    this.#start(this.terminal.command, "sh", "-c", '"$@"; exec cat', "sh", ...command);
    this.window = await eventually(() => this.act("search --onlyvisible --class .").split("\n")[0]);
    this.act(`windowfocus ${this.window} mousemove 3 3`);
  }

  /** Runs commands of xdotool. */
  act(line) {
    return execFileSync("xdotool", line.split(" "), {
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
    });
  }

  /** A Wayland kiosk keeps its size, so there the font changes instead. */
  resize() {
    this.act(this.terminal.needsWayland ? "key ctrl+minus" : `windowsize ${this.window} 1290 1200`);
  }

  /** Returns a function that gives a dot's red, green and blue. */
  screenshot() {
    const file = readFileSync(join(this.room.home, "Xvfb_screen0"));
    const [start, stride] = [
      file.readUInt32BE(0) + 12 * file.readUInt32BE(76),
      file.readUInt32BE(48),
    ];
    return (x, y) => [2, 1, 0].map((channel) => file[start + y * stride + 4 * x + channel]);
  }

  /** Keeps the screen in X's own format, which ImageMagick and GIMP open. */
  photograph(name) {
    mkdirSync(SCREENSHOTS, { recursive: true });
    copyFileSync(join(this.room.home, "Xvfb_screen0"), join(SCREENSHOTS, `${name}.xwd`));
  }

  /** The dot at which a row of colours starts, each `scale` dots wide. */
  find(colors, scale, dotAt = this.screenshot()) {
    for (let y = 0; y < SIZE[1]; y++)
      for (let x = 0; x < SIZE[0]; x++)
        if (colors.every((color, index) => this.isLike(dotAt(x + index * scale, y), color)))
          return [x, y];
  }

  isLike(a, b) {
    return a.every((level, channel) => Math.abs(level - b[channel]) <= this.terminal.tolerance);
  }

  /**
   * Waits until every dot of `area` is that of `rows` at this scale, except around the pixel `cursor`.
   * The area's first row must be unlike any other. Returns where its first dot is.
   */
  expectPicture(rows, { scale = 1, area = [0, 0, rows[0].length, rows.length], cursor } = {}) {
    const [left, top, width, height] = area;
    const isSpared = (x, y) => cursor && Math.hypot(x - cursor[0], y - cursor[1]) < 14;
    return eventually(() => {
      const dotAt = this.screenshot();
      const start = this.find(rows[top].slice(left, left + 40), scale, dotAt);
      assert.ok(start, "the picture is not on the screen");
      const wrong = [];
      for (let down = 0; down < height * scale; down++)
        for (let across = 0; across < width * scale; across++) {
          const [x, y] = [left + Math.floor(across / scale), top + Math.floor(down / scale)];
          const dot = dotAt(start[0] + across, start[1] + down);
          if (!this.isLike(dot, rows[y][x]) && !isSpared(x, y)) wrong.push(`${x},${y} is ${dot}`);
        }
      assert.ok(!wrong.length, `${wrong.length} dots are wrong: ${wrong.slice(0, 5).join("; ")}`);
      return start;
    });
  }

  #start(line, ...more) {
    const [program, ...words] = line.split(" ");
    const options = { cwd: this.room.home, env: this.env, stdio: ["ignore", "pipe", "ignore"] };
    this.#processes.push(spawn(program, [...words, ...more], options));
    return this.#processes.at(-1);
  }
}

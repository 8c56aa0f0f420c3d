// True pixels in real terminals. PICTURE may name a 1000x1000 image to use in place of the generated one.

import assert from "node:assert/strict";
import test from "node:test";
import { Desktop, TERMINALS } from "./desktop.js";
import { BINARY, bitmap, BLUE, eventually, ORANGE, RED, Room, WHITE } from "./room.js";

const BACKDROP = [28, 28, 28];

/** A seeded source of whole numbers below a limit. */
function seeded(state) {
  return (limit) => (state = (state * 48271) % 0x7fffffff) % limit;
}

class Painting {
  random = seeded(1);

  async host(room) {
    const colors = [WHITE, RED, ORANGE, BLUE, [0x22, 0x22, 0x22]];
    const colorAt = (x, y) => colors[this.random(4) ? ((x >> 4) + (y >> 3)) % 5 : this.random(5)];
    const picture = process.env.PICTURE ?? room.write("picture.bmp", bitmap(1000, 1000, colorAt));
    room.runAlone("import", picture, "--file", "art.termplace");
    await room.host("serve art.termplace --cooldown 0");
    this.room = room;
    this.token = (await this.#call("players", "POST", { name: "painter" })).token;
    // These rows are what the tests look for on the screen.
    for (const [left, y] of [
      [0, 0],
      [420, 420],
    ])
      for (let x = left; x < left + 40; x++) await this.paint(x, y);
    await this.read();
  }

  async read() {
    const { palette, rows } = await this.#call("pixels");
    const colors = palette.map((it) => [...Buffer.from(it.slice(1), "hex")]);
    this.rows = rows.map((row) => row.map((index) => colors[index]));
  }

  paint(x, y) {
    return this.#call(`pixels/${x}/${y}`, "PUT", { color: this.random(16) });
  }

  async scatter(count) {
    for (let left = count; left > 0; left--) await this.paint(this.random(1000), this.random(1000));
    await this.read();
  }

  async #call(path, method, body) {
    const headers = {
      "content-type": "application/json",
      ...(this.token && { authorization: `Bearer ${this.token}` }),
    };
    const answer = await fetch(new URL(`api/${path}`, this.room.banner.web), {
      method,
      headers,
      body: JSON.stringify(body),
    });
    assert.ok(answer.ok, `${path}: ${answer.status}`);
    return answer.json();
  }
}

async function open(t, terminal, command) {
  const [room, painting] = [new Room(t), new Painting()];
  const desktop = new Desktop(room, t);
  await painting.host(room);
  await desktop.open(terminal, command(room));
  return { room, painting, desktop };
}

for (const terminal of Object.keys(TERMINALS)) {
  for (const [way, command] of Object.entries({
    locally: (room) => [BINARY, "join", room.banner.address, "--name", "ana"],
    "over ssh": (room) => room.ssh("ana"),
  }))
    test(`${terminal} shows every pixel and takes a click on one, ${way}`, async (t) => {
      const { room, painting, desktop } = await open(t, terminal, command);
      const expectAll = (cursor = [500, 500]) => desktop.expectPicture(painting.rows, { cursor });
      await expectAll();
      await painting.scatter(1000);
      await expectAll();

      // A window that has no focus yet loses its first key.
      await eventually(() => {
        desktop.act("key question");
        const row = painting.rows[500].slice(300, 480);
        return eventually(() => assert.equal(desktop.find(row, 1), undefined), 8000);
      });
      desktop.photograph(`${terminal}-help`);
      await painting.scatter(100);
      desktop.act("key Escape");
      await expectAll();

      desktop.act("key plus plus");
      await desktop.expectPicture(painting.rows, {
        scale: 4,
        area: [420, 420, 160, 160],
        cursor: [500, 500],
      });
      desktop.photograph(`${terminal}-zoomed`);
      desktop.act("key f");
      const before = await expectAll();
      desktop.resize();
      const [left, top] = await eventually(async () => {
        const start = await expectAll();
        // kitty moves its old picture up or down before it tells of the new size.
        assert.notEqual(start[0], before[0]);
        return start;
      });

      const [x, y] = [
        701,
        painting.rows.findIndex((row, y) => y > 333 && `${row[701]}` !== `${RED}`),
      ];
      desktop.act(`mousemove ${left + x} ${top + y} click --repeat 2 1`);
      await eventually(() => assert.match(room.run("get", `${x}`, `${y}`), /red.*ana/));
      await painting.read();
      desktop.act("mousemove 3 3");
      await expectAll([x, y]);
      assert.ok(desktop.isLike(desktop.screenshot()(left - 40, top), BACKDROP));
      desktop.photograph(`${terminal}-playing`);

      desktop.act("key q");
      await eventually(() =>
        assert.equal(desktop.find(painting.rows[0].slice(0, 40), 1), undefined),
      );
    });

  test(`${terminal} shows every pixel on the projector`, async (t) => {
    const { painting, desktop } = await open(t, terminal, (room) => [
      BINARY,
      "join",
      room.banner.address,
      "--watch",
    ]);
    await desktop.expectPicture(painting.rows);
    await painting.scatter(1000);
    await desktop.expectPicture(painting.rows);
    desktop.photograph(`${terminal}-projector`);
  });

  test(`${terminal} shows every pixel of a replay`, async (t) => {
    const { painting, desktop } = await open(t, terminal, () => [
      BINARY,
      "replay",
      "art.termplace",
    ]);
    await eventually(() => assert.ok(desktop.find([BACKDROP], 1)));
    desktop.act("key End");
    await desktop.expectPicture(painting.rows);
  });
}

for (const multiplexer of ["tmux -f /dev/null -S inner.socket new", "screen -c /dev/null"])
  test(`${multiplexer.split(" ")[0]} gets cells and nothing stray, whatever it calls itself`, async (t) => {
    const room = new Room(t);
    await room.host("serve");
    const join = [BINARY, "join", room.banner.address];
    for (const variables of [[], ["TERM=xterm-256color"]]) {
      const terminal = room.terminal([
        "env",
        "TMUX=",
        ...multiplexer.split(" "),
        "env",
        ...variables,
        ...join,
      ]);
      await terminal.expect("ready");
      assert.match(terminal.screen(), /\[\]/);
      assert.doesNotMatch(terminal.screen(), /i=31|\$p|;0S|\^\[/);
      terminal.send("q");
      await terminal.expect("exit 0");
      assert.doesNotMatch(terminal.screen(), /i=31|\$p|;0S|\^\[/);
    }
  });

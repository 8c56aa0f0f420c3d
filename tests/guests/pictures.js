// Makes the pictures of play in docs/pictures, from a real server with a terminal, a phone and two bots.

import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import gifenc from "gifenc";
import { BINARY, eventually, PHONE, Room, touch } from "./room.js";

const ROOT = resolve(import.meta.dirname, "../..");
const [CAT, FROG] = ["cat", "frog"].map((name) => `${ROOT}/assets/plans/${name}.png`);
const [WIDTH, HEIGHT, FRAME_MS] = [1110, 520, 200];
const DEVICE = { ...PHONE, viewport: { width: 390, height: 720 }, colorScheme: "dark" };
/** The GIF's index for a dot that has not changed. */
const UNCHANGED = 255;

/** Runs in a page. It draws the terminal's screen, with its colour codes, beside the phone's. */
async function compose({ screen, phone, width, height }) {
  const brush = new OffscreenCanvas(width, height).getContext("2d");
  const fill = (fillStyle, ...box) => Object.assign(brush, { fillStyle }).fillRect(...box);
  fill("#3c3c48", 0, 0, width, height);
  const level = (step) => (step ? 55 + 40 * step : 0);
  const indexed = (at) =>
    [36, 6, 1].map((weight) =>
      at < 216 ? level(Math.floor(at / weight) % 6) : 8 + 10 * (at - 216),
    );
  const colors = { 38: "#fff", 48: "#000" };
  brush.font = "16px 'DejaVu Sans Mono'";
  screen
    .split("\n")
    .slice(0, 24)
    .forEach((line, row) => {
      let [x, y] = [15, 20 + 20 * row];
      for (const [glyph, codes] of line.matchAll(/\p{Cc}\[([\d;]*)m|./gu)) {
        for (const [, layer, rgb, index] of codes?.matchAll(
          /([34]8);(?:2;(\d+;\d+;\d+)|5;(\d+))/g,
        ) ?? [])
          colors[layer] = `rgb(${rgb?.split(";") ?? indexed(index - 16)})`;
        if (codes !== undefined) continue;
        fill(colors[48], x, y, 10, 20);
        if ("▀▄█".includes(glyph))
          fill(colors[38], x, glyph === "▄" ? y + 10 : y, 10, glyph === "█" ? 20 : 10);
        else Object.assign(brush, { fillStyle: colors[38] }).fillText(glyph, x, y + 15);
        x += 10;
      }
    });
  brush.imageSmoothingQuality = "high";
  brush.drawImage(
    await createImageBitmap(new Blob([Uint8Array.fromBase64(phone)])),
    835,
    20,
    260,
    480,
  );
  return new Uint8Array(brush.getImageData(0, 0, width, height).data.buffer).toBase64();
}

function writeGif(frames) {
  const sample = Buffer.concat(frames.filter((_, index) => index % 8 === 0).map((it) => it.dots));
  const palette = gifenc.quantize(Uint8Array.from(sample), UNCHANGED);
  const gif = gifenc.GIFEncoder();
  let last;
  for (const { dots, delay } of frames) {
    const indices = gifenc.applyPalette(Uint8Array.from(dots), palette);
    const changed = indices.map((index, at) => (index === last?.[at] ? UNCHANGED : index));
    const first = !last && {
      palette: Array.from({ length: 256 }, (_, at) => palette[at] ?? [0, 0, 0]),
    };
    gif.writeFrame(changed, WIDTH, HEIGHT, {
      ...first,
      delay,
      transparent: true,
      transparentIndex: UNCHANGED,
      dispose: 1,
    });
    last = indices;
  }
  gif.finish();
  writeFileSync(`${ROOT}/docs/pictures/play.gif`, gif.bytes());
}

/** Saves a phone's screens side by side. */
async function writeRow(room, name, screens) {
  const page = await room.blankPage({
    viewport: { width: 300 * screens.length - 20, height: 517 },
  });
  const images = screens.map(
    (it) => `<img width=280 src="data:image/png;base64,${it.toString("base64")}">`,
  );
  await page.setContent(`<body style="margin: 0; display: flex; gap: 20px">${images.join("")}`);
  await page.screenshot({ path: `${ROOT}/docs/pictures/${name}.png`, omitBackground: true });
}

test("the pictures", async (t) => {
  const room = new Room(t);
  await room.host("serve --size 38x18 --cooldown 0 --title Mural");
  room.run("admin", "fill", "0,0,38x15", "cyan");
  room.run("admin", "fill", "0,15,38x3", "green");
  const ana = room.terminal([
    "env",
    "COLORTERM=truecolor",
    BINARY,
    "join",
    room.banner.address,
    "--name",
    "ana",
  ]);
  const cy = await room.page({ ...DEVICE, reducedMotion: "no-preference" }, "cy");
  await Promise.all([ana.expect("2 online"), cy.expect("Ready")]);
  room.run("admin", "cooldown", "90ms");
  const bots = [
    [CAT, "2,2"],
    [FROG, "22,3"],
  ].map(([image, at], index) =>
    room.start("draw", image, "--at", at, "--fit", "14x14", "--name", `bot${index + 1}`),
  );
  t.after(() => bots.forEach((bot) => bot.kill()));

  const shots = [];
  const film = async (count) => {
    for (let frame = 0; frame < count; frame++) {
      const [at, screen] = [performance.now(), ana.screen("-e", "-N")];
      shots.push({ at, screen, phone: await cy.screenshot({ scale: "css" }) });
      await sleep(at + FRAME_MS - performance.now());
    }
  };
  await film(5);
  for (const keys of [
    "\x1b[<35;40;5M",
    "\x1b[C",
    "\x1b[C",
    "\x1b[C",
    "\r",
    "\r",
    "d",
    "\r",
    "\r",
  ]) {
    ana.send(keys);
    await film(2);
  }
  await touch(cy, [{ x: 190, y: 250 }]);
  await film(5);
  await cy.getByLabel("yellow", { exact: true }).tap();
  await film(3);
  await cy.tap("#place");
  await film(5);
  await cy.keyboard.press("Escape");
  await cy.keyboard.press("f");
  await film(6);
  while (bots.some((bot) => bot.exitCode === null)) await film(1);
  await film(8);

  room.run("admin", "cooldown", "30s");
  await cy.emulateMedia({ reducedMotion: "reduce" });
  const screens = [await cy.screenshot()];
  await touch(cy, [{ x: 120, y: 300 }]);
  await cy.expect(/, by /);
  await cy.getByLabel("purple", { exact: true }).tap();
  await cy.expect("Place purple");
  screens.push(await cy.screenshot());
  await cy.tap("#place");
  room.run("admin", "grow", "38x32");
  await cy.tap("#next");
  await cy.setInputFiles("#picture-file", FROG);
  await cy.expect("Drag it");
  await cy.fill("#template-side", "14");
  await cy.keyboard.type("s".repeat(19) + "f");
  await sleep(1000);
  screens.push(await cy.screenshot());
  await writeRow(room, "phone", screens);

  await cy.tap("#remove-template");
  const sheet = readFileSync(`${ROOT}/docs/quiz.md`, "utf8").match(/```csv\n(.*?)```/s)[1];
  room.run(
    "admin",
    "quiz",
    room.write("plants.csv", sheet),
    "--mode",
    "everyone",
    "--in-order",
    "--manual",
  );
  await cy.expect("have answered");
  const asked = await cy.screenshot();
  ana.send("1");
  await eventually(async () => {
    await cy.getByRole("button", { name: "The root" }).tap({ timeout: 500 });
    await cy.getByText("Fine hairs").waitFor({ timeout: 1000 });
  });
  await writeRow(room, "quiz", [asked, await cy.screenshot()]);

  const [easel, frames] = [await room.blankPage({}), []];
  for (const [index, { at, screen, phone }] of shots.entries()) {
    const dots = await easel.evaluate(compose, {
      screen,
      phone: phone.toString("base64"),
      width: WIDTH,
      height: HEIGHT,
    });
    frames.push({
      dots: Buffer.from(dots, "base64"),
      delay: (shots[index + 1]?.at ?? at + 1500) - at,
    });
  }
  writeGif(frames);
});

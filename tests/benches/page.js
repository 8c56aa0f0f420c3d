// How smoothly the page pans on a slow phone while pixels arrive. Run it with node, after `npm ci` in
// tests/guests. TERMPLACE names the binary.

import test from "node:test";
import { bitmap, PHONE, Room } from "../guests/room.js";

const [SIDE, BOTS, COOLDOWN, SLOWDOWN, LENGTH_MS] = [1000, 10, "28ms", 4, 5000];

/** Runs in the page. It drags in a circle, a step in each frame, and returns the times between frames. */
async function pan(lengthMs) {
  const view = Object.assign(document.getElementById("view"), { setPointerCapture() {} });
  const send = (type, angle) => {
    const [clientX, clientY] = [195 + 120 * Math.cos(angle), 330 + 120 * Math.sin(angle)];
    view.dispatchEvent(new PointerEvent(type, { pointerType: "touch", clientX, clientY }));
  };
  const times = [await new Promise(requestAnimationFrame)];
  send("pointerdown", 0);
  while (times.at(-1) - times[0] < lengthMs) {
    times.push(await new Promise(requestAnimationFrame));
    send("pointermove", times.length / 20);
  }
  send("pointercancel", 0);
  return times.slice(1).map((time, index) => time - times[index]);
}

test("panning, and then idling", async (t) => {
  const room = new Room(t);
  let seed = 1;
  const noise = () => (seed = (seed * 48271) % 2147483647) % 256;
  const picture = (name, height) =>
    room.write(
      name,
      bitmap(SIDE, height, () => [noise(), noise(), noise()]),
    );
  room.runAlone("import", picture("noise.bmp", SIDE), "--file", "noise.termplace");
  await room.host(`serve noise.termplace --cooldown ${COOLDOWN}`);
  const page = await room.page({ ...PHONE, reducedMotion: "no-preference" }, "cy");
  await page.expect("Pick a pixel");
  const device = await page.context().newCDPSession(page);
  await device.send("Emulation.setCPUThrottlingRate", { rate: SLOWDOWN });
  const strip = picture("strip.bmp", SIDE / BOTS);
  const bots = Array.from({ length: BOTS }, (_, index) =>
    room.start("draw", strip, "--at", `0,${(index * SIDE) / BOTS}`, "--name", `bot${index}`),
  );
  t.after(() => bots.forEach((bot) => bot.kill()));
  await page.expect(`${BOTS + 1} online`);
  const placed = () =>
    room
      .run("standings", "--json")
      .trim()
      .split("\n")
      .reduce((sum, line) => sum + JSON.parse(line).placed, 0);
  for (const scale of [0.4, 3, 24]) {
    await page.evaluate((hash) => (location.hash = hash), `#@500,500,${scale}`);
    await page.evaluate(pan, 1000);
    const [before, start] = [placed(), performance.now()];
    const gaps = (await page.evaluate(pan, LENGTH_MS)).sort((a, b) => a - b);
    const pixels_per_s = Math.round((1000 * (placed() - before)) / (performance.now() - start));
    const frames_per_s = Math.round((1000 * gaps.length) / gaps.reduce((sum, gap) => sum + gap));
    const p99_ms = Math.round(gaps[Math.floor(0.99 * gaps.length)]);
    console.log(JSON.stringify({ scale, pixels_per_s, frames_per_s, p99_ms }));
  }

  bots.forEach((bot) => bot.kill());
  await page.expect(/ 1 online/);
  await page.waitForTimeout(LENGTH_MS);
  const browser = page.context().browser();
  await browser.startTracing(page, { categories: ["devtools.timeline"] });
  await page.waitForTimeout(LENGTH_MS);
  const { traceEvents } = JSON.parse(await browser.stopTracing());
  console.log(
    JSON.stringify({ idle_paints: traceEvents.filter(({ name }) => name === "Paint").length }),
  );
});

// The API's examples as they are printed, directly and behind the proxy that docs/reference/operating.md sets up.

import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { Agent, createServer, get } from "node:http";
import test from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { DESKTOP, eventually, expectColor, PHONE, RED, Room } from "./room.js";

const COOLDOWN_MS = 700;
const TRUSTING = { ignoreHTTPSErrors: true };

function run(room, variables, command, ...words) {
  const env = { ...room.options.env, no_proxy: "127.0.0.1", ...variables };
  return promisify(execFile)(command, words, { ...room.options, env });
}

async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  return server;
}

async function tokenOf(page) {
  await page.expect("ana");
  await page.tap("#show-menu");
  await page.tapUntilHidden("#menu-token");
  await eventually(async () => assert.ok(await page.inputValue("#token")));
  await page.photograph("token");
  const token = await page.inputValue("#token");
  await page.tapUntilHidden("#token-dialog [data-closes]");
  return token;
}

/** Runs each example of the page's /api as the page's player. */
async function drawWithExamples(room, page, variables) {
  const manual = await room.blankPage(DESKTOP, page);
  await manual.goto(new URL("api", page.url()).href);
  await manual.click("[data-copies=curl]");
  await manual.expect("Copied");
  await manual.photograph("api");
  const env = { ...variables, TERMPLACE_TOKEN: await tokenOf(page) };
  const runExample = async (id, command, file) =>
    (await run(room, env, command, room.write(file, await manual.textContent(`#${id}`)))).stdout;

  assert.match(await runExample("curl", "sh", "bot.sh"), /"name":"ana".*"changed":true.*\[\[5,0/);
  await runExample("python", "python3", "bot.py");
  await runExample("javascript", "node", "bot.mjs");
  const lines = room.runAlone("history", "--file", "art", "--json").trim().split("\n");
  const history = lines.map((line) => JSON.parse(line));
  assert.equal(history.map(({ x, y }) => `${x}${y}`).join(" "), "00 21 12 22 32 23 15 25 35");
  for (const [index, { x, y, player, time }] of history.entries()) {
    assert.equal(player, "ana");
    if (index) assert.ok(new Date(time) - new Date(history[index - 1].time) >= COOLDOWN_MS - 50);
    await expectColor(page, x, y, RED);
  }

  await page.expect("Ready");
  room.run("admin", "fill", "0,0,1x1", "white");
  room.run("admin", "cooldown", "1h");
  await runExample("curl", "sh", "bot.sh");
  await page.expect("Locked");
}

test("the examples draw as a browser's player, and wait out the lock", async (t) => {
  const room = new Room(t);
  await room.host(`serve art --cooldown ${COOLDOWN_MS}ms`);
  await drawWithExamples(room, await room.page(PHONE, "ana"), {});
});

test("all of it works behind nginx, with TLS and under a path", async (t) => {
  const room = new Room(t);
  const placeholder = await listen();
  const { port } = placeholder.address();
  const flags = `--public-url https://127.0.0.1:${port}/place --trusted-proxy 127.0.0.1`;
  await room.host(`serve art --cooldown ${COOLDOWN_MS}ms ${flags}`);
  await promisify(placeholder.close).call(placeholder);

  const certificate =
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1 " +
    "-keyout privkey.pem -out fullchain.pem";
  await run(room, {}, "openssl", ...certificate.split(" "));
  const recipe = readFileSync(new URL("../../docs/reference/operating.md", import.meta.url), "utf8")
    .match(/```nginx\n(.*?)```/s)[1]
    .replace("listen 443", `listen 127.0.0.1:${port}`)
    .replace(":7523", `:${room.banner.web_port}`)
    .replaceAll(/\/etc\/\S*\//g, "");
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"];
  const local = folders.map((name) => `${name}_temp_path ${name};`).join(" ");
  const main = "daemon off; master_process off; pid nginx.pid; events {}";
  const config = room.write("nginx.conf", `${main} http { access_log off; ${local} ${recipe} }`);
  const nginx = spawn("nginx", ["-p", room.home, "-e", "stderr", "-c", config]);
  t.after(() => nginx.kill());

  const file = `${room.home}/fullchain.pem`;
  const trust = { SSL_CERT_FILE: file, CURL_CA_BUNDLE: file, NODE_EXTRA_CA_CERTS: file };
  const curl = (path, ...words) => run(room, trust, "curl", "-s", ...words, room.banner.web + path);
  await eventually(() => curl("status", "--fail"));
  await drawWithExamples(room, await room.page({ ...PHONE, ...TRUSTING }, "ana"), trust);

  assert.match(room.runAlone("get", "0", "0", "--server", room.banner.web), /0,0 is red/);

  const forged = ["--interface", "127.0.0.7", "-H", "X-Forwarded-For: 192.0.2.1"];
  await curl("api/players", "-d", '{"name": "ben"}', ...forged);
  assert.match(room.run("admin", "players", "--json"), /"name":"ben".*"address":"127.0.0.7"/);
  const stream = curl("api/events", "-N", "-H", "Last-Event-ID: 8");
  let events = "";
  stream.child.stdout.on("data", (text) => (events += text));
  await eventually(() => assert.match(events, /id: 9\ndata: {"x":3,"y":5/));
  stream.child.kill();
  await assert.rejects(stream);
});

test("a page on another site reads and places, but makes no player", async (t) => {
  const room = new Room(t);
  await room.host("serve --memory");
  const site = await listen((_, response) => response.end("another site"));
  t.after(() => site.close().closeAllConnections());
  const page = await room.blankPage(DESKTOP);
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  const use = async ([server, token]) => {
    const events = new EventSource(`${server}/api/events`);
    await new Promise((resolve) => (events.onopen = resolve));
    const event = new Promise((resolve) => (events.onmessage = ({ data }) => resolve(data)));
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    const place = (x) =>
      fetch(`${server}/api/pixels/${x}/0`, { method: "PUT", headers, body: '{"color": "red"}' });
    const [placed, locked] = [await place(0), await place(1)];
    const made = await fetch(`${server}/api/players`, { method: "POST", body: '{"name": "x"}' });
    return [placed.status, locked.headers.has("Retry-After"), made.status, await event];
  };
  assert.deepEqual(await page.evaluate(use, [room.banner.web, room.run("token").trim()]), [
    200,
    true,
    403,
    '{"x":0,"y":0,"color":"#E50000"}',
  ]);
});

test("the OpenAPI description is true of the routes", async (t) => {
  const room = new Room(t);
  await room.host("serve --memory --cooldown 20ms");
  const header = `Authorization: Bearer ${room.run("token").trim()}`;
  // A stream has no end to wait for, and which colours and names are valid is not in a schema.
  const flags =
    "--seed 1 --max-examples 25 --phases examples,coverage,fuzzing --exclude-path /api/events " +
    "--checks all --exclude-checks positive_data_acceptance";
  const words = ["run", `${room.banner.web}/api/openapi.json`, "-H", header, ...flags.split(" ")];
  const { stdout } = await run(room, {}, "schemathesis", ...words).catch((error) =>
    assert.fail(error.stdout || error),
  );
  assert.match(stdout, /Tested: 8/);
});

test("an EventSource and the Python example outlast a restart", async (t) => {
  const room = new Room(t);
  await room.host("serve art --cooldown 0");
  const { web } = room.banner;
  const [page, token] = [await room.blankPage(DESKTOP), room.run("token").trim()];
  await page.goto(`${web}/api`);
  const bot = room.write("bot.py", await page.textContent("#python"));
  await page.evaluate(async () => {
    const events = new EventSource("api/events");
    for (const type of ["message", "reload"])
      events.addEventListener(type, () => (document.title = `missed nothing: ${type}`));
    await new Promise((resolve) => (events.onopen = resolve));
  });
  await room.stop();
  const drawing = run(room, { TERMPLACE_TOKEN: token, PYTHONUNBUFFERED: "1" }, "python3", bot);
  assert.match(String(await once(drawing.child.stdout, "data")), /trying again/);
  await room.host("serve art");
  await drawing;
  await eventually(async () => assert.match(await page.title(), /missed nothing/));
});

test("a connection is still open after a bot has slept for the default cooldown", async (t) => {
  const room = new Room(t);
  await room.host("serve --memory");
  const agent = new Agent({ keepAlive: true });
  t.after(() => agent.destroy());
  const isReused = async () => {
    const request = get(`${room.banner.web}/status`, { agent });
    await once((await once(request, "response"))[0].resume(), "end");
    return request.reusedSocket;
  };
  assert.deepEqual(
    [await isReused(), await sleep(10_500), await isReused()],
    [false, undefined, true],
  );
});

test("a client that is written from the protocol's page plays", async (t) => {
  const room = new Room(t);
  await room.host("serve --memory --size 300x9 --cooldown 1h");
  room.run("admin", "fill", "299,2,1x1", "black");
  const script = fileURLToPath(new URL("client.py", import.meta.url));
  const place = (color) =>
    run(room, {}, "python3", script, ...room.banner.address.split(":"), "zoë", "299", "2", color);
  assert.equal((await place("5")).stdout, "299,2 was 3 and is 5, by zoë\n");
  await assert.rejects(place("6"), /locked for another/);
});

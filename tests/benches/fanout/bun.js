// Bun's own publish and subscribe, with the floor's protocol. Its argument is the port.

const TOPIC = "p";
const WATCHER = "W".charCodeAt(0);

const server = Bun.serve({
  hostname: "127.0.0.1",
  port: Number(Bun.argv[2]),
  fetch(request) {
    server.upgrade(request, { data: { isGreeted: false } });
  },
  websocket: {
    perMessageDeflate: false,
    sendPings: false,
    idleTimeout: 0,
    backpressureLimit: 1 << 30,
    message(socket, bytes) {
      if (socket.data.isGreeted) return void server.publish(TOPIC, bytes);
      socket.data.isGreeted = true;
      if (bytes[0] === WATCHER) socket.subscribe(TOPIC);
      socket.send(new Uint8Array(1));
    },
  },
});

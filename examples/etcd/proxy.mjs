// Carries the members' traffic to each other, and cuts one member off on demand.
// Run: node proxy.mjs FILE FROM:TO…   On SIGUSR2 it reads from FILE the FROM port of the member to cut off, if any.
import { readFileSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";

const [file, ...routes] = process.argv.slice(2);
/** Each connection, with the ports of the members at its two ends. */
const connections = new Map();
let cut = "";

process.on("SIGUSR2", () => {
  cut = readFileSync(file, "utf8").trim();
  for (const [socket, ends] of connections) if (ends.includes(cut)) socket.destroy();
  writeFileSync(`${file}.done`, "");
});

for (const [from, to] of routes.map((route) => route.split(":"))) {
  createServer({ noDelay: true }, (socket) => {
    socket.on("error", () => {});
    socket.once("data", (head) => {
      // A member names its own address in each request.
      const ends = [from, /^X-PeerURLs: \S+:(\d+)/im.exec(head.toString("latin1"))?.[1]];
      if (ends.includes(cut)) return socket.destroy();
      const member = connect({ host: "127.0.0.1", port: to, noDelay: true }).on("error", () => {});
      connections.set(socket, ends);
      socket.on("close", () => (connections.delete(socket), member.destroy()));
      member.on("close", () => socket.destroy()).write(head);
      socket.pipe(member).pipe(socket);
    });
  }).listen(from, "127.0.0.1");
}

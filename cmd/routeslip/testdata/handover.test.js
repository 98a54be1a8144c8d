// Stops one of two nodes behind a load balancer, under the reference clients with their
// default settings. TestStoppingANodeHandsItsClientsOver starts the nodes.
import assert from "node:assert/strict";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import test from "node:test";
import { setTimeout as pause } from "node:timers/promises";

import { createClient as createEventClient } from "graphql-sse";
import { createClient as createSocketClient } from "graphql-ws";
import WebSocket from "ws";

const { LEAVING, LEAVING_PID, STAYING, TOKEN } = process.env;
const Authorization = `Bearer ${TOKEN}`;

/** Sends connections to the leaving node until its probe fails. */
async function balance(signal) {
  let target = LEAVING;
  const probe = () => fetch(`${LEAVING}/readyz`).then((response) => response.status);
  assert.deepEqual([await probe(), await probe()], [200, 200]);
  const noticed = (async () => {
    while ((await probe()) === 200) await pause(100);
    target = STAYING;
  })();
  const server = createServer((near) => {
    const far = connect(new URL(target).port, "127.0.0.1");
    // An EventSource cannot send a key. In a browser it has the cookie.
    near.on("data", (data) => far.write(data.toString("latin1").replace(/^GET \/graphql\?.*\r\n/, `$&Authorization: ${Authorization}\r\n`), "latin1"));
    far.pipe(near).on("close", () => far.destroy());
    for (const end of [near, far]) end.on("error", () => near.destroy());
  }).listen({ host: "127.0.0.1", port: 0, signal });
  await once(server, "listening");
  return { url: `http://127.0.0.1:${server.address().port}/graphql`, noticed };
}

test("no event is lost or doubled, and no request fails", async (t) => {
  const { url, noticed } = await balance(t.signal);
  const post = async (query) => {
    const response = await fetch(url, { method: "POST", headers: { Authorization, "Content-Type": "application/json" }, body: JSON.stringify({ query }) });
    const { data, errors } = await response.json();
    assert.equal(errors, undefined);
    return data;
  };
  const start = (number) => `mutation { sampleStart(input: {number: ${number}}) { id } }`;
  const subscription = (where) =>
    `subscription($after: String) { sampleEvents(after: $after, kinds: [INSTANCE_STARTED], where: {number: ${where}}) { cursor instance { number } } }`;
  const { eventCursor } = (await post("{ worklist { eventCursor } }")).worklist;
  const seen = { "graphql-ws": [], "graphql-sse": [], EventSource: [] };
  const connections = { "graphql-ws": 0, "graphql-sse": 0, EventSource: 0 };

  const socket = createSocketClient({
    url: url.replace("http", "ws"),
    webSocketImpl: WebSocket,
    connectionParams: { Authorization },
    on: { connected: () => connections["graphql-ws"]++ },
  });
  const stream = createEventClient({ url, headers: { Authorization }, on: { connected: () => connections["graphql-sse"]++ } });
  const failures = [];
  for (const [name, client] of [["graphql-ws", socket], ["graphql-sse", stream]]) {
    const variables = { after: eventCursor };
    const next = ({ data }) => {
      variables.after = data.sampleEvents.cursor;
      seen[name].push(data.sampleEvents.instance.number);
    };
    t.after(client.subscribe({ query: subscription("{gt: 0}"), variables }, { next, error: (cause) => failures.push(cause), complete() {} }));
  }
  const listen = async (where, into) => {
    const source = new globalThis.EventSource(`${url}?query=${encodeURIComponent(subscription(where))}`);
    source.addEventListener("next", (event) => into.push(JSON.parse(event.data).data.sampleEvents.instance.number));
    t.after(() => source.close());
    await once(source, "open");
    return source;
  };
  (await listen("{gt: 0}", seen.EventSource)).addEventListener("open", () => (connections.EventSource += 2));
  // This one has had no event when it loses its node, and its first falls into the gap.
  const quiet = [];
  (await listen("{eq: -1}", quiet)).addEventListener("error", () => void post(start(-1)), { once: true });

  const sent = [];
  const send = async (by) => by(start(sent[sent.push(sent.length + 1) - 1]));
  const overSocket = async (query) => assert.ok((await socket.iterate({ query }).next()).value.data);
  const back = () => Object.values(connections).every((count) => count > 1);
  while (sent.length < 20 || Object.values(seen).some((numbers) => numbers.length === 0)) await send(post);
  process.kill(Number(LEAVING_PID), "SIGTERM");
  const write = async (by) => {
    while (!back() && failures.length === 0) await Promise.all([send(by), pause(5)]);
  };
  await Promise.all([noticed, write(post), write(overSocket)]);
  await send(post);

  while (failures.length === 0 && (quiet.length === 0 || Object.values(seen).some((numbers) => !numbers.includes(sent.length)))) await pause(20, null, { signal: t.signal });
  assert.deepEqual(failures, []);
  assert.deepEqual(quiet, [-1]);
  assert.deepEqual(seen.EventSource.toSorted((a, b) => a - b), sent);
  assert.deepEqual(seen["graphql-ws"], seen.EventSource);
  assert.deepEqual(seen["graphql-sse"], seen.EventSource);
  t.diagnostic(`${sent.length} writes`);
});

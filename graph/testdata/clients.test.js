// Runs the reference implementations against a node. TestReferenceClients
// starts the node, with the orders example, and passes an administrator's key.
import assert from "node:assert/strict";
import test from "node:test";

import { buildClientSchema, getIntrospectionQuery, validateSchema } from "graphql";
import { auditServer } from "graphql-http";
import { createClient as createEventClient } from "graphql-sse";
import { createClient as createSocketClient } from "graphql-ws";
import WebSocket from "ws";

const { BASE, TOKEN } = process.env;
const Authorization = `Bearer ${TOKEN}`;

function signedIn(url, init = {}) {
  return fetch(url, { ...init, headers: { ...init.headers, Authorization } });
}

async function post(path, query) {
  const response = await signedIn(BASE + path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ query }),
  });
  const { data, errors } = await response.json();
  assert.equal(errors, undefined);
  return data;
}

for (const path of ["/graphql", "/admin/graphql"]) {
  test(`${path} passes the graphql-http audit`, async () => {
    const results = await auditServer({ url: BASE + path, fetchFn: signedIn });
    const failed = results.filter((r) => r.status !== "ok").map((r) => `${r.id} ${r.name}: ${r.reason}`);
    assert.deepEqual(failed, []);
    assert.equal(results.length, 61);
  });

  test(`graphql-js accepts the schema of ${path}`, async () => {
    const everything = { specifiedByUrl: true, directiveIsRepeatable: true, schemaDescription: true, inputValueDeprecation: true, oneOf: true };
    for (const options of [{}, everything]) {
      assert.deepEqual(validateSchema(buildClientSchema(await post(path, getIntrospectionQuery(options)))), []);
    }
  });
}

const clients = {
  "graphql-ws": () =>
    createSocketClient({ url: BASE.replace("http", "ws") + "/graphql", webSocketImpl: WebSocket, connectionParams: { Authorization } }),
  "graphql-sse": () => createEventClient({ url: BASE + "/graphql", headers: { Authorization } }),
};

for (const [name, connect] of Object.entries(clients)) {
  test(`the ${name} client subscribes and resumes`, async () => {
    const start = (n) => post("/graphql", `mutation { orderApprovalStart(input: {orderId: ${n}, amount: 1}) { id } }`);
    const query = `subscription($after: String) { orderApprovalEvents(after: $after, kinds: [INSTANCE_STARTED]) { cursor instance { orderId } } }`;
    let after = (await post("/graphql", "{ worklist { eventCursor } }")).worklist.eventCursor;
    const seen = [];

    for (const [offline, live] of [[1, 2], [3, 4]]) {
      await start(offline);
      const client = connect();
      for await (const { data } of client.iterate({ query, variables: { after } })) {
        after = data.orderApprovalEvents.cursor;
        seen.push(data.orderApprovalEvents.instance.orderId);
        if (seen.at(-1) === live) break;
        await start(live);
      }
      await client.dispose();
    }
    assert.deepEqual(seen, [1, 2, 3, 4]);
  });
}

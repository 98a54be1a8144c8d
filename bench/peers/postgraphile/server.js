// PostGraphile on the peers' tables: one worker for each core, four connections each.
import cluster from "node:cluster";
import { createServer } from "node:http";
import { availableParallelism } from "node:os";

async function serve(databaseURL, port) {
  const [{ postgraphile }, { PostGraphileAmberPreset }, { makePgService }, { grafserv }, { default: pg }] = await Promise.all(
    ["postgraphile", "postgraphile/presets/amber", "postgraphile/adaptors/pg", "postgraphile/grafserv/node", "pg"].map((name) => import(name)),
  );
  const pool = new pg.Pool({ connectionString: databaseURL, max: 4, idleTimeoutMillis: 0 });
  pool.on("error", console.error).on("connect", (client) => client.on("error", console.error));
  const api = postgraphile({
    extends: [PostGraphileAmberPreset],
    disablePlugins: ["NodePlugin", "PgIndexBehaviorsPlugin"],
    pgServices: [makePgService({ pool, schemas: ["public"], pubsub: false })],
    grafserv: { graphiql: false, websockets: false, watch: false },
  });
  const server = createServer();
  await api.createServ(grafserv).addTo(server);
  await api.getSchema();
  server.listen(port, "127.0.0.1");
}

if (cluster.isPrimary) {
  for (let i = 0; i < availableParallelism(); i++) cluster.fork();
} else {
  await serve(process.argv[2], Number(process.argv[3]));
}

import "graphiql/style.css";
import "./graphiql.css";

import { NativeSelect, useComputedColorScheme } from "@mantine/core";
import { GraphiQL, type GraphiQLProps } from "graphiql";
import { getOperationAST, OperationTypeNode, parse, print } from "graphql";
import { createClient } from "graphql-ws";
import { useEffect, useMemo, useState } from "react";
import { parseExact } from "../api/json";
import { type Process, useProcesses } from "../api/processes";
import { labelOf } from "../locale/words";
import { useMe } from "../signin/session";
import { Page } from "../ui/Page";
import { Loaded } from "../ui/states";
import { setParams, useUrlParams } from "../ui/url";
import { keepAccessible } from "./accessible";
import { adminExample, exampleOf, generalExample } from "./examples";

// No process can have this name.
const admin = "admin-api";

type Fetcher = NonNullable<GraphiQLProps["fetcher"]>;

const socket = createClient({ url: `${location.origin.replace(/^http/, "ws")}/graphql`, retryAttempts: 0 });

/** It shows the answer as it is, errors and all digits included. */
function fetcherOf(path: string): Fetcher {
  return (params, options) => {
    if (options?.documentAST && getOperationAST(options.documentAST, params.operationName)?.operation === OperationTypeNode.SUBSCRIPTION) {
      return socket.iterate(params) as ReturnType<Fetcher>;
    }
    return fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(params) }).then(
      async (response) => parseExact(await response.text()),
    ) as ReturnType<Fetcher>;
  };
}

/** Keeps each user's tabs and history apart. */
function storageOf(prefix: string): GraphiQLProps["storage"] {
  const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  return {
    getItem: (key) => localStorage.getItem(prefix + key),
    setItem: (key, value) => localStorage.setItem(prefix + key, value),
    removeItem: (key) => localStorage.removeItem(prefix + key),
    clear: () => keys().forEach((key) => localStorage.removeItem(key)),
    get length() {
      return keys().length;
    },
  };
}

export default function GraphiqlPage() {
  const example = useUrlParams().get("example") ?? "";
  const processes = useProcesses();
  const examples = [
    { value: "", label: "Choose an example" },
    ...(processes.data ?? []).map((process) => ({ value: process.name, label: labelOf(process) })),
    ...(useMe().admin ? [{ value: admin, label: "Admin API" }] : []),
  ];
  const choice = (
    <NativeSelect aria-label="Example" data={examples} value={example} onChange={(event) => setParams({ example: event.target.value })} />
  );
  return (
    <Page title="API explorer" size="fill" actions={choice}>
      {/* Mounted anew with an example, GraphiQL opens a tab for it and keeps the others. */}
      <Loaded query={processes}>
        {(all) => (
          <Explorer
            key={example}
            path={example === admin ? "/admin/graphql" : "/graphql"}
            process={all.find(({ name }) => name === example)}
          />
        )}
      </Loaded>
    </Page>
  );
}

function Explorer({ path, process }: { path: string; process?: Process }) {
  const { id } = useMe();
  const scheme = useComputedColorScheme();
  const fetcher = useMemo(() => fetcherOf(path), [path]);
  const storage = useMemo(() => storageOf(`explorer:${id}:`), [id]);
  useEffect(() => () => socket.terminate(), []); // GraphiQL leaves its subscription running
  const [query] = useState(() => (path === "/graphql" ? process && print(parse(exampleOf(process, id))) : adminExample));
  return (
    <div ref={keepAccessible} className="explorer">
      <GraphiQL
        fetcher={fetcher}
        storage={storage}
        query={query}
        defaultQuery={generalExample}
        forcedTheme={scheme}
        isHeadersEditorEnabled={false}
        showPersistHeadersSettings={false}
      />
    </div>
  );
}

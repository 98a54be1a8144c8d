import type { DocumentTypeDecoration } from "@graphql-typed-document-node/core";
import { QueryCache, QueryClient, queryOptions } from "@tanstack/react-query";
import { ApiError, codeOf, isPassing, type WireError } from "./errors";
import { parseExact } from "./json";

export type Variables = Record<string, unknown>;

/** What `graphql()` gives, or `built()`. */
export type Document<Result, Vars> = DocumentTypeDecoration<Result, Vars> & { toString(): string };

/** A document made at run time, for the types of a process. Only names from definitions go into it; values go in variables. */
export const built = <Result, Vars = Variables>(text: string) => text as Document<Result, Vars>;

export interface RequestOptions {
  signal?: AbortSignal;
  /** Keeps every digit of the numbers in JSON values. It is slower. */
  exact?: boolean;
}

/** Fetches from the node. A refusal, or no answer, is an ApiError. */
export async function send(path: string, init: RequestInit = {}): Promise<Response> {
  const offline = new ApiError("OFFLINE", "Routeslip cannot be reached. Check your connection, and try again.");
  const response = await fetch(path, init).catch((cause: unknown) => {
    throw init.signal?.aborted ? cause : offline;
  });
  if (response.ok) return response;
  const body = (await response.json().catch(() => ({}))) as { errors?: WireError[] };
  if (response.status === 401) void queryClient.invalidateQueries({ queryKey: ["session"] });
  if (body.errors?.[0]) throw ApiError.from(body.errors[0]);
  throw response.status > 500 ? offline : new ApiError("INTERNAL", `The server answered with the status ${String(response.status)}.`);
}

export const postJson = (path: string, body: unknown, signal?: AbortSignal) =>
  send(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body), signal });

function endpoint(path: string) {
  async function request<Result, Vars>(document: Document<Result, Vars>, variables?: NoInfer<Vars>, options: RequestOptions = {}) {
    const response = await postJson(path, { query: document.toString(), variables }, options.signal);
    const body = (options.exact ? parseExact(await response.text()) : await response.json()) as { data: Result; errors?: WireError[] };
    if (body.errors?.[0]) throw ApiError.from(body.errors[0]);
    return body.data;
  }
  /** Options for useQuery. The key is the path, the document and the variables. */
  function query<Result, Vars>(document: Document<Result, Vars>, variables?: NoInfer<Vars>, options: Pick<RequestOptions, "exact"> = {}) {
    return queryOptions({
      queryKey: [path, document.toString(), variables],
      queryFn: ({ signal }) => request(document, variables, { ...options, signal }),
      structuralSharing: !options.exact, // a copy of a raw number is no number
    });
  }
  /** Reads a document's queries again, whatever their variables; with none, all of the endpoint's. */
  const refresh = (document?: { toString(): string }) =>
    queryClient.invalidateQueries({ queryKey: document ? [path, document.toString()] : [path] });
  return { request, query, refresh };
}

export const api = endpoint("/graphql");
export const adminApi = endpoint("/admin/graphql");

export const queryClient = new QueryClient({
  queryCache: new QueryCache({
    // A document that was built from a definition no longer fits: the process was deployed anew.
    onError: (error) => {
      if (codeOf(error) === "GRAPHQL_VALIDATION_FAILED") void queryClient.invalidateQueries({ queryKey: ["processes"] });
    },
  }),
  defaultOptions: {
    // Requests fail at once when offline, so that a page can say so and no action is sent later by surprise.
    queries: { networkMode: "always", refetchOnReconnect: true, retry: (failures, error) => failures < 1 && isPassing(error) },
    mutations: { networkMode: "always" },
  },
});

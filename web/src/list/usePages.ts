import { useEffect, useMemo, useState, useSyncExternalStore } from "react";
import { api, built } from "../api/client";
import { useDropped } from "../api/live";
import { type Connection, type Listing, Pager } from "./pager";

/** A list of the API. */
export interface ListQuery {
  /** Such as `worklist` or `orderApprovalList`. */
  root: string;
  /** The type of its nodes, after which its filter and order are named. */
  node: string;
  where: object[];
  orderBy: object[];
}

/** A document that applies a list's filter and order, and its variables. */
export function listRequest({ root, node, where, orderBy }: ListQuery, selection: string, alias = "list") {
  const query = `query($where: ${node}Filter, $orderBy: [${node}Order!], $first: Int, $after: String) {
    ${alias}: ${root}(where: $where, orderBy: $orderBy, first: $first, after: $after) { ${selection} } }`;
  return { query, variables: { where: where.length > 0 ? { _and: where } : undefined, orderBy: orderBy.length > 0 ? orderBy : undefined } };
}

async function ask<Result>(list: ListQuery, selection: string, paging: object, signal?: AbortSignal) {
  const { query, variables } = listRequest(list, selection);
  return (await api.request(built<{ list: Result }>(query), { ...variables, ...paging }, { signal })).list;
}

export function readPage<Row>(list: ListQuery, selection: string, after: string | null, first: number, signal?: AbortSignal) {
  const cursor = /^worklist$|Worklist$/.test(list.root) ? "eventCursor" : "";
  return ask<Connection<Row>>(list, `nodes { id ${selection} } pageInfo { hasNextPage endCursor } ${cursor}`, { after, first }, signal);
}

export const readCount = async (list: ListQuery, signal?: AbortSignal) =>
  (await ask<{ totalCount: number }>(list, "totalCount", {}, signal)).totalCount;

// The list that was shown last, so that going back to it finds the same place.
let last: { key: string; pager: unknown } | undefined;

function pagerFor<Row extends { id: string }>(key: string): Pager<Row> {
  if (last?.key !== key) {
    const [list, selection] = JSON.parse(key) as [ListQuery, string];
    const pager = new Pager<Row>({
      page: (after, first, signal) => readPage(list, selection, after, first, signal),
      count: (signal) => readCount(list, signal),
    });
    last = { key, pager };
  }
  return last.pager as Pager<Row>;
}

export interface Pages<Row extends { id: string }> extends Listing<Row> {
  pager: Pager<Row>;
  /** The rows are those of the list before, until this one's are there. */
  outdated: boolean;
}

export function usePages<Row extends { id: string }>(list: ListQuery, selection: string): Pages<Row> {
  const key = JSON.stringify([list, selection]);
  const pager = useMemo(() => pagerFor<Row>(key), [key]);
  const listing = useSyncExternalStore(pager.watch, () => pager.listing);

  const dropped = useDropped();
  useEffect(() => {
    if (dropped) return pager.refresh;
  }, [pager, dropped]);

  const [before, setBefore] = useState({ root: list.root, rows: listing.rows });
  if (listing.rows && listing.rows !== before.rows) setBefore({ root: list.root, rows: listing.rows });
  const outdated = !listing.rows && !listing.error && before.root === list.root && !!before.rows?.length;
  return { ...listing, rows: outdated ? before.rows : listing.rows, pager, outdated };
}

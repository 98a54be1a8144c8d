import { useMemo } from "react";
import { setParams, useUrlParams } from "../ui/url";
import { isScalar } from "../values/text";
import { type Column, nest } from "./columns";
import { type Filter, filtersIn, paramsFor, whereOf } from "./filters";

export interface ListState<Row = never> {
  columns: Column<Row>[];
  /** It always begins with the first of the columns. */
  shown: Column<Row>[];
  filters: Filter[];
  search: string;
  sort?: { key: string; descending: boolean };
  /** For an `_and`. */
  where: object[];
  orderBy: object[];
}

/** What the page's address says about a list. The columns must be memoized. */
export function useListState<Row>(columns: Column<Row>[]): ListState<Row> {
  const params = useUrlParams();
  return useMemo(() => {
    const chosen = params.get("columns")?.split(",");
    const shown = columns.filter((column, i) => i === 0 || (chosen?.includes(column.key) ?? column.usual));
    const [, minus, key] = /^(-?)(.*)/.exec(params.get("sort") ?? "") ?? [];
    const sorted = columns.find((column) => column.key === key && isScalar(column.field));
    const sort = sorted && { key: sorted.key, descending: minus === "-" };
    const narrowing = { shown, filters: filtersIn(params, columns), search: params.get("q")?.trim() ?? "" };
    return {
      ...narrowing,
      columns,
      sort,
      where: whereOf(narrowing),
      orderBy: sort ? [nest(sort.key, sort.descending ? "DESC" : "ASC")] : [],
    };
  }, [params, columns]);
}

export function setSort(sort: ListState["sort"]) {
  setParams({ sort: sort && (sort.descending ? "-" : "") + sort.key });
}

export function setFilter(filter: Filter) {
  setParams(paramsFor(filter));
}

export function clearFilters({ filters }: Pick<ListState, "filters">) {
  setParams(filters.reduce((all, { column }) => ({ ...all, ...paramsFor({ column, conditions: {} }) }), { q: null }));
}

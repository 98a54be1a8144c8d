import { useMemo } from "react";
import { navigate, useSearch } from "wouter/use-browser-location";

/** Sets parameters of the page's address, and removes those that are empty. */
export function setParams(changes: Record<string, string | string[] | null | undefined>) {
  const params = new URLSearchParams(location.search);
  for (const [name, values] of Object.entries(changes)) {
    params.delete(name);
    for (const value of [values].flat()) if (value) params.append(name, value);
  }
  navigate(params.size > 0 ? `?${params.toString()}` : location.pathname, { replace: true });
}

/** The parameters of the page's address. The router's own hook decodes them twice. */
export function useUrlParams(): URLSearchParams {
  const search = useSearch();
  return useMemo(() => new URLSearchParams(search), [search]);
}

/** An address that is safe to link to, or undefined. */
export function webUrl(address: string | null | undefined): URL | undefined {
  const url = address && URL.canParse(address) ? new URL(address) : undefined;
  return url?.protocol === "https:" || url?.protocol === "http:" ? url : undefined;
}

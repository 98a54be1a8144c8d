import { queryOptions, useQuery } from "@tanstack/react-query";
import { send } from "../api/client";

export interface Session {
  user: { id: string; name: string; admin: boolean } | null;
  oidc: boolean;
  dev: boolean;
  users?: { id: string; name: string; title?: string }[];
}

export const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: async () => (await (await send("/auth/session")).json()) as Session,
  staleTime: 60_000,
});

/** Who is signed in. It is for pages within SignedIn. */
export function useMe() {
  return useQuery(sessionQuery).data?.user ?? { id: "", name: "", admin: false };
}

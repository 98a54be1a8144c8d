import { queryOptions, useQuery } from "@tanstack/react-query";
import { postJson, send } from "../api/client";

export interface Session {
  user: { id: string; name: string; admin: boolean } | null;
  oidc: boolean;
  dev: boolean;
  /** Those whom this session may switch to. */
  users: { id: string; name: string; title: string; admin: boolean }[];
}

export const sessionQuery = queryOptions({
  queryKey: ["session"],
  queryFn: async () => (await (await send("/auth/session")).json()) as Session,
});

/** Who is signed in. It is for pages within SignedIn. */
export function useMe() {
  return useQuery({ ...sessionQuery, refetchOnMount: false }).data?.user ?? { id: "", name: "", admin: false };
}

/** Changes who is signed in, and loads a page anew, so that nothing of the former user stays in memory. */
export async function changeUser(path: string, body: object, next: string): Promise<never> {
  await postJson(path, body);
  location.assign(next);
  return new Promise(() => undefined); // it is under way until the page goes
}

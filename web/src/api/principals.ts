import { useQuery } from "@tanstack/react-query";
import { graphql } from "../gql";
import { api } from "./client";

export const Principals = graphql(`
  query Principals($search: String, $usersOnly: Boolean, $ids: [ID!]) {
    routeslipPrincipals(search: $search, usersOnly: $usersOnly, ids: $ids) {
      id
      name
      title
    }
  }
`);

/** The name of a user, group or title. It is the id until that is known. */
export function usePrincipalName(id: string | null | undefined): string {
  const { data } = useQuery({ ...api.query(Principals, { ids: [id ?? ""] }), enabled: !!id, staleTime: 600_000 });
  return data?.routeslipPrincipals[0]?.name ?? id ?? "";
}

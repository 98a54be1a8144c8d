import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Redirect } from "wouter";
import { Loaded } from "../ui/states";
import { sessionQuery } from "./session";

/** Shows its children to a user, and sends anyone else to sign in. */
export function SignedIn({ children }: { children: ReactNode }) {
  const next = new URLSearchParams({ next: location.pathname + location.search });
  return (
    <Loaded query={useQuery(sessionQuery)}>
      {({ user }) => (user ? children : <Redirect to={`/signin?${next.toString()}`} replace />)}
    </Loaded>
  );
}

import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useState } from "react";
import { Redirect } from "wouter";
import { Loaded, Loading } from "../ui/states";
import { sessionQuery } from "./session";

/** Shows its children to a user, and sends anyone else to sign in. */
export function SignedIn({ children }: { children: ReactNode }) {
  const next = new URLSearchParams({ next: location.pathname + location.search });
  return (
    <Loaded query={useQuery(sessionQuery)}>
      {({ user }) => (user ? <SameUser id={user.id}>{children}</SameUser> : <Redirect to={`/signin?${next.toString()}`} replace />)}
    </Loaded>
  );
}

/** Windows share the cookie, so another window can change who this one acts as. It then starts afresh. */
function SameUser({ id, children }: { id: string; children: ReactNode }) {
  const [first] = useState(id);
  useEffect(() => {
    if (id !== first) location.reload();
  }, [id, first]);
  return id === first ? children : <Loading />;
}

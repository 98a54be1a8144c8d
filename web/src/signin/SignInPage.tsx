import { Alert, Button, Center, Code, Divider, Group, Paper, PasswordInput, Stack, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { messageOf } from "../api/errors";
import { Loaded } from "../ui/states";
import { useUrlParams } from "../ui/url";
import { changeUser, sessionQuery } from "./session";

// The address only chooses among these, so that a link cannot put its own words here.
const problems = new Map([
  ["link", "That link is from an earlier run. Open the one that routeslip dev printed when it last started."],
  ["state", "The sign-in took too long, or began in another browser. Try again, with cookies allowed."],
  ["denied", "Your organization did not let you in. Try again, or ask an administrator for access."],
  ["provider", "Single sign-on failed. Try again; if it goes on failing, an administrator finds the cause in the server’s log."],
  ["stranger", "You are not in Routeslip’s directory. Ask an administrator to add you."],
  ["email", "Your e-mail address does not tell who you are here. Ask an administrator to link your account."],
  ["busy", "There have been too many attempts to sign in. Wait a moment, and try again."],
  ["disabled", "Your account is disabled. Ask an administrator to enable it."],
]);

/** A page of this site, whatever the address asks for. */
function ownPage(next: string | null): URL {
  const url = next && URL.canParse(next, location.origin) ? new URL(next, location.origin) : undefined;
  return url?.origin === location.origin && url.protocol === location.protocol ? url : new URL("/", location.origin);
}

export default function SignInPage() {
  useDocumentTitle("Sign in · Routeslip");
  const params = useUrlParams();
  const next = ownPage(params.get("next"));
  const problem = problems.get(params.get("problem") ?? "");
  return (
    <Center component="main" mih="100dvh" p="md">
      <Stack w="100%" maw={400}>
        <Group justify="center" gap="xs">
          <img src="/favicon.svg" alt="" width={32} height={32} />
          <Text fz={22} fw={650}>
            Routeslip
          </Text>
        </Group>
        <Paper withBorder p="xl">
          <Loaded query={useQuery(sessionQuery)}>
            {({ user, oidc, dev }) => (
              <Stack>
                <Title>Sign in</Title>
                {problem && <Alert color="red">{problem}</Alert>}
                {user && (
                  <Button component="a" href={next.href} variant="default">
                    Continue as {user.name}
                  </Button>
                )}
                {oidc && (
                  <>
                    <Button component="a" href={`/auth/login?next=${encodeURIComponent(next.pathname + next.search)}`}>
                      Sign in with single sign-on
                    </Button>
                    <Divider label="or" />
                  </>
                )}
                <KeyForm next={next.href} main={!oidc} />
                <Text size="sm" c="dimmed">
                  {dev ? (
                    <>
                      Or open the link that <Code>routeslip dev</Code> printed.
                    </>
                  ) : (
                    "An administrator can give you a key."
                  )}
                </Text>
              </Stack>
            )}
          </Loaded>
        </Paper>
      </Stack>
    </Center>
  );
}

function KeyForm({ next, main }: { next: string; main: boolean }) {
  const [key, setKey] = useState("");
  const signIn = useMutation({ mutationFn: () => changeUser("/auth/key", { key }, next) });
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        signIn.mutate();
      }}
    >
      <PasswordInput
        label="API key"
        placeholder="rsk_…"
        autoComplete="current-password"
        required
        withAsterisk={false}
        value={key}
        error={signIn.error && messageOf(signIn.error)}
        errorProps={{ role: "alert" }}
        onChange={(event) => setKey(event.target.value)}
      />
      <Button type="submit" fullWidth mt="sm" variant={main ? "filled" : "default"} loading={signIn.isPending}>
        Sign in with the key
      </Button>
    </form>
  );
}

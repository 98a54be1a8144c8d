import { Button, Center, Loader, Stack, Text, ThemeIcon } from "@mantine/core";
import { type Icon, IconAlertTriangle, IconLock, IconMapQuestion, IconWifiOff } from "@tabler/icons-react";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { codeOf, messageOf } from "../api/errors";

interface EmptyProps {
  icon: Icon;
  color?: string;
  title: string;
  /** What to do next. */
  children: ReactNode;
  action?: ReactNode;
}

export function Empty({ icon: StateIcon, color, title, children, action }: EmptyProps) {
  return (
    <Stack align="center" justify="center" gap={6} px="md" py={56} ta="center" flex={1}>
      <ThemeIcon variant="light" color={color} size={52} radius="xl" mb={8}>
        <StateIcon size={26} stroke={1.6} aria-hidden />
      </ThemeIcon>
      <Text fw={650}>{title}</Text>
      <Text c="dimmed" size="sm" maw={420} mb={10} className="prose">
        {children}
      </Text>
      {action}
    </Stack>
  );
}

export function Loading() {
  return (
    <Center role="status" py={72} flex={1}>
      <Loader size="sm" mr="sm" />
      <Text c="dimmed" size="sm">
        Loading…
      </Text>
    </Center>
  );
}

const toInbox = (
  <Button component={Link} href="~/" variant="default">
    Go to the inbox
  </Button>
);

export function NotFound({ what }: { what: string }) {
  return (
    <Empty icon={IconMapQuestion} color="gray" title={`There is no such ${what}`} action={toInbox}>
      It may have been removed, or it is not yours to see. Check the link, or ask whoever sent it.
    </Empty>
  );
}

export function Forbidden({ children }: { children?: ReactNode }) {
  return (
    <Empty icon={IconLock} color="gray" title="You have no access to this" action={toInbox}>
      {children} Ask an administrator if you need it.
    </Empty>
  );
}

/** Says why something could not be read, and what to do about it. */
export function Failure({ error, retry }: { error: unknown; retry?: () => unknown }) {
  const again = retry && (
    <Button variant="default" onClick={() => void retry()}>
      Try again
    </Button>
  );
  switch (codeOf(error)) {
    case "FORBIDDEN":
      return <Forbidden>{messageOf(error)}</Forbidden>;
    case "NOT_FOUND":
      return <NotFound what="page" />;
    case "OFFLINE":
      return (
        <Empty icon={IconWifiOff} color="orange" title="Routeslip cannot be reached" action={again}>
          Check your connection, and try again.
        </Empty>
      );
    default:
      return (
        <Empty icon={IconAlertTriangle} color="red" title="That did not work" action={again}>
          {messageOf(error)} If it happens again, tell an administrator.
        </Empty>
      );
  }
}

/** Shows a query's data once it is there, and goes on showing it if a later read fails. */
export function Loaded<Data>({ query, children }: { query: UseQueryResult<Data>; children: (data: Data) => ReactNode }) {
  if (query.data !== undefined) return children(query.data);
  return query.isError ? <Failure error={query.error} retry={query.refetch} /> : <Loading />;
}

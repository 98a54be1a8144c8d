import { Anchor, Group, Paper, Text, Title } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { IconArrowLeft } from "@tabler/icons-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import classes from "./Page.module.css";

interface PageProps {
  title: string;
  /** Badges, beside the title. */
  status?: ReactNode;
  description?: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
  /** With "fill" it is as high as the window, for a list that scrolls by itself. */
  size?: "narrow" | "normal" | "fill";
  children?: ReactNode;
}

export function Page({ title, status, description, back, actions, size = "normal", children }: PageProps) {
  useDocumentTitle(`${title} · Routeslip`);
  return (
    <div className={classes.page} data-size={size}>
      <div>
        {back && (
          <Anchor component={Link} href={back.href} className={classes.back} c="dimmed" size="sm">
            <IconArrowLeft size={15} aria-hidden />
            {back.label}
          </Anchor>
        )}
        <Group justify="space-between" gap="sm">
          <Group gap="sm" miw={0}>
            <Title className={classes.title}>{title}</Title>
            {status}
          </Group>
          {actions && <Group gap="xs">{actions}</Group>}
        </Group>
        {description && (
          <Text component="div" c="dimmed" size="sm" mt={4} className="prose">
            {description}
          </Text>
        )}
      </div>
      {children}
    </div>
  );
}

/** A card with a heading. */
export function Section({ title, actions, children }: { title?: string; actions?: ReactNode; children: ReactNode }) {
  return (
    <Paper component="section" withBorder className={classes.section} aria-label={title}>
      {title && (
        <Group justify="space-between" mb="md">
          <Title order={2}>{title}</Title>
          {actions}
        </Group>
      )}
      {children}
    </Paper>
  );
}

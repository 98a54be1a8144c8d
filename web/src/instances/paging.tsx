import { ActionIcon, Group, Text } from "@mantine/core";
import { IconChevronLeft, IconChevronRight, IconChevronsLeft, IconChevronsRight } from "@tabler/icons-react";
import { useState } from "react";
import { graphql } from "../gql";
import type { PagingFragment } from "../gql/graphql";

/** The arguments that choose a page of a connection. */
export interface Window {
  first?: number;
  after?: string | null;
  last?: number;
  before?: string | null;
}

/** What Pager needs of a page. */
export const Paging = graphql(`
  fragment Paging on PageInfo {
    hasNextPage
    hasPreviousPage
    startCursor
    endCursor
  }
`);

/** The page that is shown of a list. It is the first one again whenever `list` changes. */
export function useWindow(list: string, opening: Window): [Window, (window: Window) => void] {
  const [chosen, setChosen] = useState<{ list: string; window: Window }>();
  return [chosen?.list === list ? chosen.window : opening, (window) => setChosen({ list, window })];
}

interface Props {
  label: string;
  summary?: string;
  size: number;
  page: Partial<PagingFragment>;
  /** The list is shown from its end. */
  reversed?: boolean;
  onChange: (window: Window) => void;
}

export function Pager({ label, summary, size, page, reversed = false, onChange }: Props) {
  const moves = [
    { possible: page.hasPreviousPage, window: { first: size } },
    { possible: page.hasPreviousPage, window: { last: size, before: page.startCursor } },
    { possible: page.hasNextPage, window: { first: size, after: page.endCursor } },
    { possible: page.hasNextPage, window: { last: size } },
  ];
  const buttons = Object.entries({ First: IconChevronsLeft, Previous: IconChevronLeft, Next: IconChevronRight, Last: IconChevronsRight });
  return (
    <Group component="nav" aria-label={label} justify="space-between" mt="sm">
      <Text size="sm" c="dimmed" role="status">
        {summary}
      </Text>
      {(page.hasNextPage || page.hasPreviousPage) && (
        <ActionIcon.Group>
          {buttons.map(([name, Icon], i) => {
            const move = moves.at(reversed ? -1 - i : i);
            return (
              <ActionIcon
                key={name}
                variant="default"
                size="lg"
                aria-label={`${name} page`}
                disabled={!move?.possible}
                onClick={() => move && onChange(move.window)}
              >
                <Icon size={16} aria-hidden />
              </ActionIcon>
            );
          })}
        </ActionIcon.Group>
      )}
    </Group>
  );
}

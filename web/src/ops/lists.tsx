import { Box, Button, Text, VisuallyHidden } from "@mantine/core";
import { IconChevronRight } from "@tabler/icons-react";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { adminApi, type Document } from "../api/client";
import { Loaded } from "../ui/states";
import classes from "./ops.module.css";

interface TableProps<Row> {
  rows: Row[];
  keyOf: (row: Row) => string;
  /** By heading. The first names the row, and one called Actions holds its buttons. */
  columns: Record<string, (row: Row) => ReactNode>;
}

export function Table<Row>({ rows, keyOf, columns }: TableProps<Row>) {
  const cells = Object.entries(columns);
  return (
    <table className={classes.table}>
      <thead>
        <tr>
          {cells.map(([heading]) => (
            <th key={heading}>{heading === "Actions" ? <VisuallyHidden>{heading}</VisuallyHidden> : heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {cells.map(([heading, cell], i) =>
              i === 0 ? (
                <th key={heading} scope="row">
                  {cell(row)}
                </th>
              ) : (
                <td key={heading} data-label={heading}>
                  <div>{cell(row)}</div>
                </td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A line of small print. */
export function Note({ children }: { children: ReactNode }) {
  return (
    <Text component="span" display="block" size="xs" c="dimmed" fw={400} className="prose">
      {children}
    </Text>
  );
}

interface ItemProps {
  title: ReactNode;
  note: ReactNode;
  opened?: boolean;
  children: ReactNode;
}

/** A row that unfolds. What it holds is drawn only then. */
export function Item({ title, note, opened = false, children }: ItemProps) {
  const [open, setOpen] = useState(opened);
  return (
    <details className={classes.item} open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <IconChevronRight size={16} aria-hidden />
        <Box component="span" miw={0} fw={600} className="prose">
          {title}
          <Note>{note}</Note>
        </Box>
      </summary>
      {open && <div>{children}</div>}
    </details>
  );
}

const pageSize = 50;

interface PagedProps<Row, Vars> {
  /** It takes `$first` and `$after`, and calls its list `rows`. */
  document: Document<{ rows: Row[] }, Vars>;
  variables: Omit<Vars, "first" | "after">;
  refetchInterval?: number;
  empty: ReactNode;
  children: (rows: Row[]) => ReactNode;
}

/** A list of the admin API, which grows by a page at a time. */
export function Paged<Row extends { id: string }, Vars>({ document, variables, refetchInterval, empty, children }: PagedProps<Row, Vars>) {
  const query = useInfiniteQuery({
    queryKey: [...adminApi.query(document, variables as Vars).queryKey, "pages"],
    // One row more than is shown tells whether there is a next page.
    queryFn: async ({ pageParam: after, signal }) =>
      (await adminApi.request(document, { ...variables, first: pageSize + 1, after } as Vars, { signal, exact: true })).rows,
    initialPageParam: null as string | null,
    getNextPageParam: (page) => (page.length > pageSize ? page[pageSize - 1]?.id : undefined),
    select: ({ pages }) => pages.flatMap((page) => page.slice(0, pageSize)),
    placeholderData: keepPreviousData,
    refetchInterval,
  });
  return (
    <>
      <Loaded query={query}>{(rows) => (rows.length > 0 ? children(rows) : empty)}</Loaded>
      {query.hasNextPage && (
        <Button variant="default" mt="sm" loading={query.isFetchingNextPage} onClick={() => void query.fetchNextPage()}>
          Show more
        </Button>
      )}
    </>
  );
}

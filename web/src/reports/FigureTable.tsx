import { Button, Group, Text } from "@mantine/core";
import { type ReactNode, useState } from "react";
import { formatNumber } from "../locale/numbers";
import classes from "./FigureTable.module.css";

export interface FigureRow {
  name: ReactNode;
  /** The length of its bar, from -1 to 1. */
  share?: number;
  figures: string[];
  /** It is a part of the row above. */
  within?: boolean;
}

interface Props<Item> {
  label: string;
  headings: string[];
  items: Item[];
  /** It is called only for the items that are shown, since there may be 50,000. */
  row: (item: Item) => FigureRow;
  total?: string[];
}

const shownAtFirst = 15;
const shownAtOnce = 200;

export function FigureTable<Item>({ label, headings, items, row, total }: Props<Item>) {
  const [shown, setShown] = useState(shownAtFirst);
  const cells = (figures: string[]) => figures.map((figure, i) => <td key={i}>{figure}</td>);
  return (
    <>
      <div className={classes.frame} tabIndex={0} role="group" aria-label={label}>
        <table className={classes.table}>
          <thead>
            <tr>
              {headings.map((heading, i) => (
                <th key={i} scope="col">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {items
              .slice(0, shown)
              .map(row)
              .map(({ name, share, figures, within }, i) => (
                <tr key={i} data-within={within || undefined}>
                  <th scope="row" data-barred={share !== undefined || undefined}>
                    {name}
                    {share !== undefined && (
                      <span className={classes.bar} data-negative={share < 0 || undefined} style={{ width: `${Math.abs(share) * 100}%` }} />
                    )}
                  </th>
                  {cells(figures)}
                </tr>
              ))}
          </tbody>
          {total && (
            <tfoot>
              <tr>
                <th scope="row">All</th>
                {cells(total)}
              </tr>
            </tfoot>
          )}
        </table>
      </div>
      {items.length > shown && (
        <Group justify="space-between" mt="sm">
          <Text size="sm" c="dimmed">
            {formatNumber(shown)} of {formatNumber(items.length)} rows
          </Text>
          <Button size="xs" variant="default" onClick={() => setShown(shown + shownAtOnce)}>
            Show more
          </Button>
        </Group>
      )}
    </>
  );
}

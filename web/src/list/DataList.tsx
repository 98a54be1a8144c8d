import { useMediaQuery } from "@mantine/hooks";
import { IconArrowDown, IconArrowUp } from "@tabler/icons-react";
import { useVirtualizer } from "@tanstack/react-virtual";
import { memo, type ReactNode, type RefObject, useEffect, useRef } from "react";
import { Link } from "wouter";
import { messageOf } from "../api/errors";
import { Person } from "../ui/Person";
import { Failure, Loading } from "../ui/states";
import { isEmpty, isGrouped, isScalar, valueText } from "../values/text";
import { type Column, valueAt } from "./columns";
import classes from "./DataList.module.css";
import { type ListState, setSort } from "./state";
import type { Pages } from "./usePages";
import { useRowKeys } from "./useRowKeys";

export interface Selection<Row> {
  has: (row: Row) => boolean;
  set: (rows: Row[], selected: boolean) => void;
  size: number;
}

interface Props<Row extends { id: string }> {
  label: string;
  state: ListState<Row>;
  pages: Pages<Row>;
  href: (row: Row) => string;
  empty: ReactNode;
  /** A second line below the first column. On a phone it is by default the other columns. */
  detail?: (row: Row, phone: boolean) => ReactNode;
  /** What a phone shows beside the title. */
  badge?: (row: Row) => ReactNode;
  actions?: (row: Row) => ReactNode;
  /** The colour of a mark at the row's edge. */
  mark?: (row: Row) => string | undefined;
  selection?: Selection<Row>;
}

export const usePhone = () => useMediaQuery("(width < 48em)", false, { getInitialValueInEffect: false });

const widthsByType: Record<string, [number, number]> = {
  String: [7, 2],
  User: [9, 2],
  Date: [7, 1],
  DateTime: [11, 1],
  Int: [5, 1],
  Boolean: [5, 1],
};

const textOf = (row: unknown, { key, field }: Column) => valueText(field, valueAt(row, key));

/** The values of columns in one line. */
export function summaryOf(row: unknown, columns: Column[]): string {
  const bare = ({ field }: Column) => ["String", "Enum", "User"].includes(field.type);
  const filled = columns.filter(({ key }) => !isEmpty(valueAt(row, key)));
  return filled.map((column) => (bare(column) ? "" : `${column.label} `) + textOf(row, column)).join(" · ");
}

/** A table that draws only the rows in view, and on a phone a list of cards. */
export function DataList<Row extends { id: string }>(props: Props<Row>) {
  const { rows, error, pager, more } = props.pages;
  return (
    <div className={classes.frame}>
      {rows?.length ? (
        <Rows {...props} rows={rows} />
      ) : error ? (
        <Failure error={error} retry={pager.refresh} />
      ) : rows && !more ? (
        props.empty
      ) : (
        <Loading />
      )}
      {!!error && !!rows?.length && (
        <div role="alert" className={classes.problem}>
          This list may be out of date. {messageOf(error)}
        </div>
      )}
    </div>
  );
}

function Rows<Row extends { id: string }>(props: Props<Row> & { rows: Row[] }) {
  const { label, state, pages, rows, actions, selection } = props;
  const { pager, outdated, total } = pages;
  const phone = usePhone();
  const height = phone ? (actions ? 112 : 68) : 56;
  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- nothing of it goes to a memoized component
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => height,
    initialOffset: pager.offset,
    scrollPaddingEnd: phone ? 0 : 40,
    overscan: 6,
  });
  const items = virtualizer.getVirtualItems();
  const [first, last] = [items[0]?.index ?? 0, items.at(-1)?.index ?? -1];

  useEffect(() => {
    virtualizer.measure();
  }, [virtualizer, height]);
  useEffect(() => {
    scroller.current?.scrollTo({ top: pager.offset });
  }, [pager]);
  useEffect(() => {
    if (!outdated && last >= 0) pager.show(first, last);
  }, [pager, outdated, first, last]);

  const onRowFocus = useRowKeys(virtualizer, (index) => {
    const row = rows[index];
    if (row) selection?.set([row], !selection.has(row));
  });

  const anchorRef = useRef(0);

  const widths = state.shown.map(
    ({ width, field }, i): [number, number] => width ?? (i === 0 ? [12, 3] : (widthsByType[field.type] ?? [6, 1])),
  );
  const tracks = [
    selection && "2.75rem",
    ...widths.map(([least, share]) => `minmax(${String(least)}rem, ${String(share)}fr)`),
    actions && "12rem",
  ];
  const least = widths.reduce((sum, [rem]) => sum + rem, (selection ? 2.75 : 0) + (actions ? 12 : 0));
  return (
    <div
      ref={scroller}
      className={classes.scroller}
      onScroll={(event) => {
        pager.scrolledTo(event.currentTarget.scrollTop);
      }}
    >
      <div
        role="table"
        aria-label={label}
        aria-rowcount={total === undefined ? -1 : total + 1}
        aria-busy={outdated}
        className={classes.table}
        style={{ "--tracks": tracks.join(" "), minWidth: phone ? 0 : `${String(least)}rem` } as React.CSSProperties}
      >
        {!phone && <Head {...props} />}
        <div role="rowgroup" onFocus={onRowFocus} className={classes.body} style={{ height: virtualizer.getTotalSize() }}>
          {items.map(({ index }) => (
            <StillLine key={rows[index]?.id} list={props} index={index} height={height} phone={phone} anchorRef={anchorRef} />
          ))}
        </div>
      </div>
    </div>
  );
}

interface LineProps<Row extends { id: string }> {
  list: Props<Row> & { rows: Row[] };
  index: number;
  height: number;
  phone: boolean;
  /** The row from which a range is selected. */
  anchorRef: RefObject<number>;
}

function Line<Row extends { id: string }>({ list, index, height, phone, anchorRef }: LineProps<Row>) {
  const { rows, state, selection } = list;
  const row = rows[index] as Row;
  const mark = list.mark?.(row);
  const select = (selected: boolean, range: boolean) => {
    const from = range ? anchorRef.current : index;
    selection?.set(rows.slice(Math.min(from, index), Math.max(from, index) + 1), selected);
    anchorRef.current = index;
  };
  return (
    <div
      role="row"
      aria-rowindex={index + 2}
      data-index={index}
      data-id={row.id}
      data-selected={selection?.has(row) || undefined}
      className={phone ? classes.card : classes.row}
      style={{ height, top: index * height, borderLeftColor: mark && `var(--mantine-color-${mark}-6)` }}
    >
      {selection && (
        <div role="cell" className={classes.check}>
          <input
            type="checkbox"
            aria-label={`Select ${textOf(row, state.shown[0] as Column)}`}
            checked={selection.has(row)}
            onChange={({ currentTarget, nativeEvent }) => {
              select(currentTarget.checked, (nativeEvent as MouseEvent).shiftKey);
            }}
          />
        </div>
      )}
      <Cells {...list} row={row} phone={phone} />
    </div>
  );
}

// Scrolling draws only the rows that come into view.
const StillLine = memo(Line) as typeof Line;

function Head<Row extends { id: string }>({ state: { shown, sort }, rows, selection, actions }: Props<Row> & { rows: Row[] }) {
  const all = !!selection && selection.size >= rows.length;
  return (
    <div role="row" aria-rowindex={1} className={classes.head}>
      {selection && (
        <div role="columnheader" className={classes.check}>
          <input
            type="checkbox"
            aria-label="Select all"
            checked={all}
            ref={(box) => {
              if (box) box.indeterminate = selection.size > 0 && !all;
            }}
            onChange={() => {
              selection.set(rows, selection.size === 0);
            }}
          />
        </div>
      )}
      {shown.map(({ key, label, field }) => {
        const descending = sort?.key === key ? sort.descending : undefined;
        const Arrow = descending ? IconArrowDown : IconArrowUp;
        return (
          <div
            key={key}
            role="columnheader"
            aria-sort={descending === undefined ? undefined : descending ? "descending" : "ascending"}
            data-numeric={isGrouped(field) || undefined}
          >
            {isScalar(field) ? (
              <button
                type="button"
                title={label}
                onClick={() => {
                  setSort(descending ? undefined : { key, descending: descending === false });
                }}
              >
                <span>{label}</span>
                {descending !== undefined && <Arrow size={13} aria-hidden />}
              </button>
            ) : (
              label
            )}
          </div>
        );
      })}
      {actions && (
        <div role="columnheader" className={classes.actions}>
          Actions
        </div>
      )}
    </div>
  );
}

function Cells<Row extends { id: string }>({ row, phone, state, href, detail, badge, actions }: Props<Row> & { row: Row; phone: boolean }) {
  const [title, ...others] = state.shown as [Column<Row>, ...Column<Row>[]];
  const cell = (column: Column<Row>) => {
    const text = textOf(row, column);
    return column.cell?.(row) ?? (text && column.field.type === "User" && !column.field.list ? <Person name={text} /> : text);
  };
  return (
    <>
      <div role="cell" className={classes.title}>
        <div>
          <Link href={href(row)}>{cell(title)}</Link>
          {phone && badge?.(row)}
        </div>
        <div className={classes.detail}>{detail?.(row, phone) ?? (phone && summaryOf(row, others))}</div>
      </div>
      {!phone &&
        others.map((column) => (
          <div key={column.key} role="cell" data-numeric={isGrouped(column.field) || undefined}>
            {cell(column)}
          </div>
        ))}
      {actions && (
        <div role="cell" className={classes.actions}>
          {actions(row)}
        </div>
      )}
    </>
  );
}

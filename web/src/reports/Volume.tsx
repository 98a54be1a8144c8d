import { BarChart } from "@mantine/charts";
import { Group, NativeSelect, SegmentedControl } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, built } from "../api/client";
import { formatNumber } from "../locale/numbers";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/states";
import { setParams, useUrlParams } from "../ui/url";
import { FigureTable } from "./FigureTable";
import { reportDocument, type Scope, timezone, within } from "./scope";
import { fittingUnit, shifted, spansBetween, spanText, type Unit, units } from "./spans";

/** A chart of all time shows at least so many spans, so that a new process is not one wide bar. */
const fewestSpans = { DAY: 14, WEEK: 8, MONTH: 6, YEAR: 3 };

function useCounts(scope: Scope, date: string, unit: Unit) {
  const key = `${date}_${unit}`;
  const document = built<{ rows: { key: { span: string }; count: number }[] }>(reportDocument(scope.process, `key { span: ${key} } count`));
  return useQuery({
    ...api.query(document, { where: within(scope, date), groupBy: [key], timezone }),
    select: ({ rows }) => new Map(rows.map((row) => [row.key.span, row.count])),
  });
}

/** The requests that started and finished in each span from the first day on. */
export function Volume({ scope, first }: { scope: Scope; first: string }) {
  const chosen = useUrlParams().get("unit") ?? "";
  const unit = Object.hasOwn(units, chosen) ? (chosen as Unit) : fittingUnit(first, scope.today);
  const [view, setView] = useState("Chart");
  const started = useCounts(scope, "_startedAt", unit);
  const finished = useCounts(scope, "_finishedAt", unit);
  const padded = shifted(scope.today, "DAY", (1 - fewestSpans[unit]) * { DAY: 1, WEEK: 7, MONTH: 30, YEAR: 365 }[unit]);
  const rows = spansBetween(scope.since || first < padded ? first : padded, scope.today, unit).map((span) => ({
    span,
    name: spanText(span, unit, "short"),
    Started: started.data?.get(span) ?? 0,
    Finished: finished.data?.get(span) ?? 0,
  }));
  const title = `Requests started and finished, by ${units[unit].toLowerCase()}`;
  const chart = (
    <BarChart
      h={260}
      data={rows}
      dataKey="name"
      series={[
        { name: "Started", color: "var(--mantine-color-brand-text)" },
        { name: "Finished", color: "#d07a28" },
      ]}
      withLegend
      legendProps={{ itemSorter: null }}
      textColor="var(--mantine-color-dimmed)"
      gridColor="var(--line)"
      maxBarWidth={28}
      valueFormatter={(value) => formatNumber(value)}
      yAxisProps={{ allowDecimals: false, width: 56 }}
      xAxisProps={{ minTickGap: 24 }}
      barChartProps={{ title: `${title}. The arrow keys go through them, and the table has the same figures.`, barGap: 2 }}
    />
  );
  const table = (
    <FigureTable
      label={title}
      headings={[units[unit], "Started", "Finished"]}
      items={rows.toReversed()}
      row={(row) => ({ name: spanText(row.span, unit, "long"), figures: [row.Started, row.Finished].map((n) => formatNumber(n)) })}
    />
  );
  return (
    <Section
      title="Volume over time"
      actions={
        <Group gap="xs">
          <NativeSelect
            size="xs"
            aria-label="Span"
            data={Object.entries(units).map(([value, name]) => ({ value, label: `By ${name.toLowerCase()}` }))}
            value={unit}
            onChange={(event) => setParams({ unit: event.target.value })}
          />
          <SegmentedControl size="xs" aria-label="Show as" data={["Chart", "Table"]} value={view} onChange={setView} />
        </Group>
      }
    >
      <Loaded query={started}>{() => <Loaded query={finished}>{() => (view === "Chart" ? chart : table)}</Loaded>}</Loaded>
    </Section>
  );
}

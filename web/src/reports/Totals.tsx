import { Button, Group, NativeSelect, Text } from "@mantine/core";
import { IconDownload } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { api, built } from "../api/client";
import { digitsOf } from "../api/json";
import type { Field } from "../api/processes";
import type { InstanceState } from "../gql/graphql";
import { states } from "../instances/StateBadge";
import { formatNumber } from "../locale/numbers";
import { labelOf } from "../locale/words";
import { Section } from "../ui/Page";
import { Loaded } from "../ui/states";
import { setParams, useUrlParams } from "../ui/url";
import { isEmpty, selectionOf, valueText } from "../values/text";
import { useChoices } from "./choices";
import { FigureTable } from "./FigureTable";
import { reportDocument, type Scope, timezone, within } from "./scope";
import { spanText, type Unit } from "./spans";

const functions = { sum: "Total", avg: "Average", min: "Smallest", max: "Largest" };

type Members = Record<string, unknown>;
type Row = { key?: Members; count: number } & Partial<Record<keyof typeof functions, Members>>;

const countOnly = "_count";

export function Totals({ scope }: { scope: Scope }) {
  const choices = useChoices(scope.process);
  const params = useUrlParams();
  const { keys = [], amounts = [] } = choices.data ?? {};
  const by = keys.find(({ name }) => name === params.get("by")) ?? keys.find(({ type }) => type === "Enum");
  // A whole number is often a code, whose sum means nothing.
  const amount = params.has("of") ? amounts.find(({ name }) => name === params.get("of")) : amounts.find(({ type }) => type === "Decimal");
  const options = (fields: Field[]) => fields.map((field) => ({ value: field.name, label: labelOf(field) }));
  return (
    <Section title="Totals" actions={by && <Download scope={scope} by={by} amount={amount} />}>
      <Loaded query={choices}>
        {() =>
          by && (
            <>
              <Group gap="xs" align="end" mb="sm">
                <NativeSelect
                  size="xs"
                  label="Group by"
                  data={options(keys)}
                  value={by.name}
                  onChange={(event) => setParams({ by: event.target.value })}
                />
                <NativeSelect
                  size="xs"
                  label="Total of"
                  data={[{ value: countOnly, label: "Count only" }, ...options(amounts)]}
                  value={amount?.name ?? countOnly}
                  onChange={(event) => setParams({ of: event.target.value })}
                />
              </Group>
              <Groups key={by.name} scope={scope} by={by} amount={amount} />
            </>
          )
        }
      </Loaded>
    </Section>
  );
}

interface Props {
  scope: Scope;
  by: Field;
  amount?: Field;
}

function requestOf({ scope, by, amount }: Omit<Props, "by"> & { by?: Field }) {
  const totals = amount ? Object.keys(functions).map((name) => `${name} { ${amount.name} }`) : [];
  return {
    document: built<{ rows: Row[] }>(reportDocument(scope.process, [by ? `key { ${selectionOf(by)} }` : "", "count", ...totals].join(" "))),
    variables: { where: within(scope), groupBy: by ? [by.name] : [], timezone },
  };
}

function Download(props: Props) {
  const { document, variables } = requestOf(props);
  const search = new URLSearchParams({ format: "xlsx", query: document.toString(), variables: JSON.stringify(variables) });
  return (
    <Button
      component="a"
      href={`/export?${search.toString()}`}
      download
      size="xs"
      variant="default"
      leftSection={<IconDownload size={14} aria-hidden />}
    >
      Export
    </Button>
  );
}

function keyText(by: Field, key: unknown): string {
  if (isEmpty(key)) return "(none)";
  if (by.name === "_state") return states[key as InstanceState].label;
  const unit = by.type === "Date" && /_(WEEK|MONTH|YEAR)$/.exec(by.name)?.[1];
  return unit ? spanText(key as string, unit as Unit, "long") : valueText(by, key);
}

const padded = (digits: string, decimals: number) =>
  formatNumber(
    digits
      .replace(/^(-?\d+)\.?(\d*)$/, (_, whole: string, fraction: string) => `${whole}.${fraction.padEnd(decimals, "0")}`)
      .replace(/\.$/, ""),
  );

// Intl takes a string of digits as it is, and shows at most 100 decimals.
const rounded = (digits: string, decimals: number) =>
  new Intl.NumberFormat(undefined, {
    minimumFractionDigits: Math.min(decimals, 100),
    maximumFractionDigits: Math.min(decimals, 100),
  }).format(digits as `${number}`);

function Groups({ scope, by, amount }: Props) {
  const [grouped, whole] = [requestOf({ scope, by, amount }), requestOf({ scope, amount })];
  // Only a bar's length and the order pass through a JavaScript number. The figures keep their digits.
  const sizeOf = (row: Row) => (amount ? Number(row.sum?.[amount.name] ?? 0) : row.count);
  const query = useQuery(api.query(grouped.document, grouped.variables));
  const total = useQuery(api.query(whole.document, whole.variables)).data?.rows[0];
  // A sum has as many decimals as the longest of its parts, so all figures line up and only an average is rounded.
  const decimalsOf = (row: Row) => digitsOf(row.sum?.[amount?.name ?? ""] ?? 0).split(".")[1]?.length ?? 0;
  const decimals = query.data?.rows.reduce((most, row) => Math.max(most, decimalsOf(row)), 0) ?? 0;
  const figuresOf = (row: Row) => [
    formatNumber(row.count),
    ...Object.keys(amount ? functions : {}).map((name) => {
      const value = row[name as keyof typeof functions]?.[amount?.name ?? ""];
      return isEmpty(value) ? "–" : name === "avg" ? rounded(digitsOf(value), Math.max(decimals, 2)) : padded(digitsOf(value), decimals);
    }),
  ];
  return (
    <Loaded query={query}>
      {({ rows }) => {
        if (rows.length === 0) return <Text c="dimmed">No request was started in this period. Try a longer one.</Text>;
        const largest = rows.reduce((most, row) => Math.max(most, Math.abs(sizeOf(row))), 0) || 1;
        return (
          <FigureTable
            label={`Totals by ${labelOf(by)}`}
            headings={[labelOf(by), "Requests", ...Object.values(amount ? functions : {})]}
            items={by.type === "Date" ? rows : rows.toSorted((a, b) => sizeOf(b) - sizeOf(a))}
            row={(row) => ({ name: keyText(by, row.key?.[by.name]), share: sizeOf(row) / largest, figures: figuresOf(row) })}
            total={total && figuresOf(total)}
          />
        );
      }}
    </Loaded>
  );
}

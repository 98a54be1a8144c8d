import { Paper, SimpleGrid, Text } from "@mantine/core";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api, built } from "../api/client";
import type { InstanceState } from "../gql/graphql";
import { localParts } from "../locale/dates";
import { formatNumber } from "../locale/numbers";
import { Loaded } from "../ui/states";
import { reportDocument, type Scope, within } from "./scope";
import { Volume } from "./Volume";

interface Row {
  key: { _state: InstanceState };
  count: number;
  min: { _startedAt: string };
}

const tiles: Record<string, InstanceState[]> = {
  "In progress": ["ACTIVE", "SUSPENDED"],
  Completed: ["COMPLETED"],
  Cancelled: ["CANCELLED"],
  Failed: ["ERROR"],
};

/** How many requests were started, how they stand now, and their volume over time. */
export function Overview({ scope }: { scope: Scope }) {
  const document = built<{ rows: Row[] }>(reportDocument(scope.process, "key { _state } count min { _startedAt }"));
  const query = useQuery({ ...api.query(document, { where: within(scope), groupBy: ["_state"] }), placeholderData: keepPreviousData });
  const total = (rows: Row[]) => rows.reduce((sum, row) => sum + row.count, 0);
  return (
    <Loaded query={query}>
      {({ rows }) => (
        <>
          <SimpleGrid component="dl" m={0} cols={{ base: 3, sm: 5 }} spacing={{ base: "xs", sm: "md" }}>
            <Tile label="Started" count={total(rows)} />
            {Object.entries(tiles).map(([label, states]) => (
              <Tile key={label} label={label} count={total(rows.filter((row) => states.includes(row.key._state)))} />
            ))}
          </SimpleGrid>
          <Volume
            scope={scope}
            first={scope.since?.day ?? rows.map((row) => localParts(row.min._startedAt).day).sort()[0] ?? scope.today}
          />
        </>
      )}
    </Loaded>
  );
}

function Tile({ label, count }: { label: string; count: number }) {
  return (
    <Paper withBorder px={{ base: "sm", sm: "lg" }} py="sm">
      <Text component="dt" size="sm" c="dimmed">
        {label}
      </Text>
      <Text component="dd" fz="1.5rem" fw={650} className="figures">
        {formatNumber(count)}
      </Text>
    </Paper>
  );
}

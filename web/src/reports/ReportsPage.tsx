import "@mantine/charts/styles.css";

import { Alert, NativeSelect } from "@mantine/core";
import { IconChartBar } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { useProcesses } from "../api/processes";
import { graphql } from "../gql";
import { localParts, startOfDay } from "../locale/dates";
import { labelOf } from "../locale/words";
import { useNow } from "../ui/Moment";
import { Page } from "../ui/Page";
import { Empty, Loaded, Loading } from "../ui/states";
import { setParams, useUrlParams } from "../ui/url";
import { ActivityTimes } from "./ActivityTimes";
import { Overview } from "./Overview";
import type { Scope } from "./scope";
import { shifted } from "./spans";
import { Totals } from "./Totals";

// The page opens on a process of which the user can see something.
const LatestProcess = graphql(`
  query LatestProcess {
    instances(first: 1) {
      nodes {
        _process
      }
    }
  }
`);

const periods = [
  { value: "", label: "All time" },
  ...[7, 30, 90, 365].map((days) => ({ value: String(days), label: `Last ${days} days` })),
];

export default function ReportsPage() {
  const query = useProcesses();
  const params = useUrlParams();
  const today = localParts(useNow()).day;
  const latest = useQuery({ ...api.query(LatestProcess), enabled: !params.has("process"), staleTime: "static", gcTime: 0 });
  const wanted = params.get("process") ?? latest.data?.instances.nodes[0]?._process;
  const process = latest.isLoading ? undefined : (query.data?.find(({ name }) => name === wanted) ?? query.data?.[0]);
  const days = periods.find(({ value }) => value === params.get("days"))?.value ?? "";
  const first = days && shifted(today, "DAY", 1 - Number(days));
  const scope: Scope | undefined = process && { process, today, since: first ? { day: first, moment: startOfDay(first) } : undefined };
  return (
    <Page
      title="Reports"
      description="The figures count the requests that you may view."
      actions={
        process && (
          <>
            <NativeSelect
              aria-label="Process"
              maw="16rem"
              data={query.data?.map((one) => ({ value: one.name, label: labelOf(one) }))}
              value={process.name}
              onChange={(event) => setParams({ process: event.target.value, by: null, of: null })}
            />
            <NativeSelect aria-label="Period" data={periods} value={days} onChange={(event) => setParams({ days: event.target.value })} />
          </>
        )
      }
    >
      <Loaded query={query}>
        {() =>
          scope ? (
            <Report key={scope.process.name} scope={scope} />
          ) : latest.isLoading ? (
            <Loading />
          ) : (
            <Empty icon={IconChartBar} color="gray" title="There is nothing to report on yet">
              Reports appear once an administrator has deployed a process.
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Report({ scope }: { scope: Scope }) {
  return (
    <>
      {scope.process.objects.reporting ? (
        <>
          <Overview scope={scope} />
          <Totals scope={scope} />
        </>
      ) : (
        <Alert color="gray">This process has its counts and totals switched off. Its author can turn them on in its definition.</Alert>
      )}
      <ActivityTimes scope={scope} />
    </>
  );
}

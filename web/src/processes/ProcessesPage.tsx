import { Anchor, Paper, SimpleGrid, Text, TextInput, Title } from "@mantine/core";
import { IconRoute, IconSearch } from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "wouter";
import { type Process, useProcesses } from "../api/processes";
import { count, labelOf } from "../locale/words";
import { Page } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import classes from "./ProcessesPage.module.css";

export default function ProcessesPage() {
  const query = useProcesses();
  const [search, setSearch] = useState("");
  const matches = (process: Process) =>
    `${labelOf(process)} ${process.description ?? ""}`.toLowerCase().includes(search.trim().toLowerCase());
  return (
    <Page
      title="Processes"
      description="How each kind of request travels."
      actions={
        <TextInput
          type="search"
          aria-label="Search processes"
          placeholder="Search"
          leftSection={<IconSearch size={16} aria-hidden />}
          value={search}
          onChange={(event) => setSearch(event.target.value)}
        />
      }
    >
      <Loaded query={query}>
        {(processes) =>
          processes.some(matches) ? (
            <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
              {processes.filter(matches).map((process) => (
                <Card key={process.name} process={process} />
              ))}
            </SimpleGrid>
          ) : (
            <Empty icon={IconRoute} color="gray" title={processes.length > 0 ? "No process matches" : "There are no processes yet"}>
              {processes.length > 0 ? "Try another word." : "An administrator adds one with routeslip deploy."}
            </Empty>
          )
        }
      </Loaded>
    </Page>
  );
}

function Card({ process }: { process: Process }) {
  return (
    <Paper withBorder p="lg" className={classes.card}>
      <Title order={2}>
        <Anchor component={Link} href={`/processes/${process.name}`} inherit c="inherit" underline="never" className="prose">
          {labelOf(process)}
        </Anchor>
      </Title>
      <Text size="sm" c="dimmed" flex={1} lineClamp={3} className="prose">
        {process.description}
      </Text>
      <Text size="xs" c="dimmed">
        {count(process.activities.length, "step")} · version {process.version}
      </Text>
    </Paper>
  );
}

import { Badge, Group, Paper, SimpleGrid, Text, TextInput } from "@mantine/core";
import { IconCirclePlus, IconSearch, IconSearchOff } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { api } from "../api/client";
import { type Process, useProcesses } from "../api/processes";
import { labelOf } from "../locale/words";
import { Page } from "../ui/Page";
import { Initials } from "../ui/Person";
import { Empty, Loaded } from "../ui/states";
import classes from "./CatalogPage.module.css";
import { Drafts, savesEnded } from "./drafts";

const searchedFrom = 10;

export default function CatalogPage() {
  return (
    <Page title="New request" description="Choose what you want to start.">
      <Loaded query={useProcesses()}>{(processes) => <Catalog processes={processes.filter(({ canStart }) => canStart)} />}</Loaded>
    </Page>
  );
}

function Catalog({ processes }: { processes: Process[] }) {
  const drafts = useQuery({ queryKey: ["drafts"], queryFn: () => savesEnded().then(() => api.request(Drafts)), gcTime: 0 });
  const [search, setSearch] = useState("");
  if (processes.length === 0) {
    return (
      <Empty icon={IconCirclePlus} color="gray" title="There is nothing that you can start">
        Ask an administrator to deploy a process, or to let you start one.
      </Empty>
    );
  }
  const found = processes.filter((one) => `${labelOf(one)} ${one.description ?? ""}`.toLowerCase().includes(search.trim().toLowerCase()));
  return (
    <>
      {processes.length >= searchedFrom && (
        <TextInput
          type="search"
          aria-label="Search"
          placeholder="Search"
          leftSection={<IconSearch size={16} aria-hidden />}
          value={search}
          onChange={({ currentTarget }) => setSearch(currentTarget.value)}
        />
      )}
      {found.length === 0 && (
        <Empty icon={IconSearchOff} color="gray" title="Nothing matches">
          Try other words.
        </Empty>
      )}
      <SimpleGrid cols={{ base: 1, sm: 2, lg: 3 }}>
        {found.map((process) => (
          <Paper key={process.name} component={Link} href={`/start/${process.name}`} withBorder p="md" className={classes.card}>
            <Group gap="sm" wrap="nowrap">
              <Initials name={labelOf(process)} size={34} />
              <Text fw={650} flex={1} className="prose">
                {labelOf(process)}
              </Text>
              {drafts.data?.routeslipStartDrafts.some((draft) => draft.process === process.name) && <Badge color="blue">Draft</Badge>}
            </Group>
            {process.description && (
              <Text size="sm" c="dimmed" mt="xs" lineClamp={3}>
                {process.description}
              </Text>
            )}
          </Paper>
        ))}
      </SimpleGrid>
    </>
  );
}

import { Anchor, Badge, Stack, Title } from "@mantine/core";
import { IconRocket } from "@tabler/icons-react";
import { useState } from "react";
import { usePrincipalName } from "../api/principals";
import type { AllDeploymentsQuery } from "../gql-admin/graphql";
import { formatDateTime } from "../locale/dates";
import { formatNumber } from "../locale/numbers";
import { count } from "../locale/words";
import { Section } from "../ui/Page";
import { Empty } from "../ui/states";
import { Item, Paged } from "./lists";
import { AllDeployments } from "./node.admin";
import classes from "./ops.module.css";

export function Deployments() {
  const empty = (
    <Empty icon={IconRocket} title="Nothing is deployed">
      Run routeslip deploy with a folder of definitions.
    </Empty>
  );
  return (
    <Section title="Deployments">
      <Paged document={AllDeployments} variables={{}} empty={empty}>
        {(rows) => rows.map((deployment, i) => <Deployment key={deployment.id} deployment={deployment} opened={i === 0} />)}
      </Paged>
    </Section>
  );
}

const breaks = (change: string) => change.startsWith("!");

function Deployment({ deployment, opened }: { deployment: AllDeploymentsQuery["rows"][number]; opened: boolean }) {
  const { project, at, actor, changes, schemaChanges } = deployment;
  const breaking = schemaChanges.filter(breaks);
  const title = (
    <>
      {project} {breaking.length > 0 && <Badge color="red">{count(breaking.length, "change breaks", "changes break")} clients</Badge>}
    </>
  );
  const note = [formatDateTime(at), usePrincipalName(actor), count(changes.length, "change")].join(" · ");
  return (
    <Item title={title} note={note} opened={opened}>
      <Stack gap="xs">
        <Lines title="Definitions and people" lines={changes} />
        <Lines title="GraphQL schema" lines={[...breaking, ...schemaChanges.filter((change) => !breaks(change))]} />
      </Stack>
    </Item>
  );
}

function Lines({ title, lines }: { title: string; lines: string[] }) {
  const [shown, setShown] = useState(12);
  return (
    <>
      <Title order={3}>{title}</Title>
      <div className={classes.code}>
        {lines.length === 0 && "No changes"}
        {lines.slice(0, shown).map((line) => (
          <div key={line} data-change={line[0]}>
            {line}
          </div>
        ))}
        {lines.length > shown && (
          <Anchor component="button" inherit underline="always" onClick={() => setShown(shown + 1000)}>
            {formatNumber(lines.length - shown)} more
          </Anchor>
        )}
      </div>
    </>
  );
}

import { Badge, Button, Group, SimpleGrid, Stack, Text } from "@mantine/core";
import { Link, useParams } from "wouter";
import { type Field, type Process, useProcesses } from "../api/processes";
import { Diagram } from "../diagram/Diagram";
import { doerText, type Step } from "../diagram/graph";
import { humanize, labelOf } from "../locale/words";
import { Page, Section } from "../ui/Page";
import { Loaded, NotFound } from "../ui/states";
import { useDiagram } from "./useDiagram";

const back = { href: "/processes", label: "Processes" };

export default function ProcessPage() {
  const { name } = useParams<{ name: string }>();
  const query = useProcesses();
  const process = query.data?.find((one) => one.name === name);
  if (process) return <Overview process={process} />;
  return (
    <Page title="Process" back={back}>
      <Loaded query={query}>{() => <NotFound what="process" />}</Loaded>
    </Page>
  );
}

function Overview({ process }: { process: Process }) {
  const diagram = useDiagram(process.name);
  const fields = process.fields.filter((field) => field.visible);
  return (
    <Page
      title={labelOf(process)}
      back={back}
      status={<Badge color="gray">Version {process.version}</Badge>}
      description={process.description}
      actions={
        <>
          <Button component={Link} href={`/requests?whose=all&process=${process.name}`} variant="default">
            Requests
          </Button>
          <Button component={Link} href={`/reports?process=${process.name}`} variant="default">
            Reports
          </Button>
          {process.canStart && (
            <Button component={Link} href={`/start/${process.name}`}>
              Start a request
            </Button>
          )}
        </>
      }
    >
      <Section title="Route">
        <Loaded query={diagram}>{(graph) => graph && <Diagram graph={graph} />}</Loaded>
      </Section>
      <SimpleGrid cols={{ base: 1, md: 2 }} style={{ alignItems: "start" }}>
        <Section title="Steps">
          <Stack gap="sm">
            {diagram.data?.steps.map((step) => (
              <StepRow key={step.name} step={step} process={process} />
            ))}
          </Stack>
        </Section>
        <Section title="Data">
          <Stack gap="sm">
            {fields.map((field) => (
              <Row
                key={field.name}
                title={labelOf(field)}
                tags={field.required ? ["Required"] : []}
                texts={[typeText(field), field.description]}
              />
            ))}
            {fields.length === 0 && <Text c="dimmed">It has no data to show.</Text>}
          </Stack>
        </Section>
      </SimpleGrid>
    </Page>
  );
}

function StepRow({ step, process }: { step: Step; process: Process }) {
  const events = process.activities.find(({ name }) => name === step.name)?.clientEvents ?? [];
  const together = step.several && !step.serial ? ", side by side" : "";
  return (
    <Row
      title={labelOf(step)}
      tags={events.flatMap((event) => event.actions.map(labelOf))}
      texts={[doerText(step) + together, step.description]}
    />
  );
}

const typeWords: Record<string, string> = {
  String: "Text",
  Int: "Whole number",
  Long: "Whole number",
  Decimal: "Number",
  Float: "Number",
  Boolean: "Yes or no",
  DateTime: "Date and time",
  User: "Person",
};

function typeText(field: Field): string {
  const one = field.values?.map(humanize).join(", ") ?? field.fields?.map(labelOf).join(", ") ?? typeWords[field.type] ?? field.type;
  return `${field.list ? "List: " : ""}${one}${field.computed ? ", worked out from other fields" : ""}`;
}

function Row({ title, tags, texts }: { title: string; tags: string[]; texts: (string | null | undefined)[] }) {
  return (
    <div>
      <Group gap={6}>
        <Text size="sm" fw={600} mr="auto" className="prose">
          {title}
        </Text>
        {tags.map((tag, i) => (
          <Badge key={i} color="gray">
            {tag}
          </Badge>
        ))}
      </Group>
      <Text size="sm" c="dimmed" className="prose">
        {texts.filter(Boolean).join("\n")}
      </Text>
    </div>
  );
}

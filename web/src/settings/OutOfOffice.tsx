import { Alert, Badge, Button, Group, SimpleGrid, Stack, Text, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { ApiError, messageAtField, messageOf } from "../api/errors";
import { graphql } from "../gql";
import type { AbsenceFragment, SetAbsenceMutationVariables } from "../gql/graphql";
import { formatDate, localParts, startOfDay } from "../locale/dates";
import { useNow } from "../ui/Moment";
import { notifyDone } from "../ui/notify";
import { Section } from "../ui/Page";
import { PrincipalPicker } from "../ui/PrincipalPicker";

graphql(`
  fragment Absence on RouteslipAbsence {
    from
    until
    to {
      id
      name
    }
  }
`);

const SetAbsence = graphql(`
  mutation SetAbsence($to: String, $from: DateTime, $until: DateTime) {
    outOfOfficeSet(to: $to, from: $from, until: $until) {
      id
    }
  }
`);

const daysOf = ({ from, until }: AbsenceFragment) => ({ first: localParts(from).day, last: localParts(Date.parse(until) - 1).day });

export function OutOfOffice({ absence }: { absence: AbsenceFragment | null }) {
  const now = useNow();
  const days = absence && daysOf(absence);
  const begun = absence && Date.parse(absence.from) <= now;
  return (
    <Section title="Out of office" actions={absence && <Badge color={begun ? "orange" : "blue"}>{begun ? "Away now" : "Planned"}</Badge>}>
      <Text size="sm" c={absence ? undefined : "dimmed"} mb="md">
        {absence && days
          ? `${absence.to.name} stands in for you from ${formatDate(days.first)} through ${formatDate(days.last)}.`
          : "While you are away, a stand-in gets the tasks that name you, old and new. You keep them too."}
      </Text>
      <AbsenceForm key={JSON.stringify(absence)} absence={absence} today={localParts(now).day} />
    </Section>
  );
}

function AbsenceForm({ absence, today }: { absence: AbsenceFragment | null; today: string }) {
  const [to, setTo] = useState(absence?.to.id ?? null);
  const [{ first, last }, setDays] = useState(absence ? daysOf(absence) : { first: today, last: "" });
  const [tried, setTried] = useState(false);
  const save = useMutation({
    mutationFn: (variables: SetAbsenceMutationVariables) => api.request(SetAbsence, variables),
    onSuccess: (_, variables) => {
      notifyDone(variables.to ? "Your absence is set." : "Your absence has ended.");
      return api.refresh();
    },
  });
  const faults = {
    to: !to && "Choose who stands in for you.",
    first: !first && "Give your first day away.",
    last:
      (!last && "Give your last day away.") ||
      (last < first && "It must not be before the first day.") ||
      (last < today && "It must not be in the past."),
  };
  const refusedAtField = save.error instanceof ApiError && save.error.field === "to" ? messageAtField(save.error) : undefined;
  const day = (name: "first" | "last", label: string) => (
    <TextInput
      type="date"
      max="9998-12-31"
      label={label}
      value={{ first, last }[name]}
      error={tried && faults[name]}
      onChange={(event) => setDays({ first, last, [name]: event.target.value })}
    />
  );
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        setTried(true);
        if (!Object.values(faults).some(Boolean)) save.mutate({ to, from: startOfDay(first), until: startOfDay(last, 1) });
      }}
    >
      <Stack>
        <SimpleGrid cols={{ base: 1, sm: 3 }}>
          <PrincipalPicker
            label="Stand-in"
            value={to}
            error={(tried && faults.to) || refusedAtField}
            onChange={(id) => {
              setTo(id);
              save.reset();
            }}
          />
          {day("first", "First day")}
          {day("last", "Last day")}
        </SimpleGrid>
        {save.error && !refusedAtField && <Alert color="red">{messageOf(save.error)}</Alert>}
        <Group gap="xs">
          <Button type="submit" loading={save.isPending}>
            {absence ? "Save changes" : "Set absence"}
          </Button>
          {absence && (
            <Button variant="default" disabled={save.isPending} onClick={() => save.mutate({})}>
              End absence
            </Button>
          )}
        </Group>
      </Stack>
    </form>
  );
}

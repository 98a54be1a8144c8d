import { Group, Select, type SelectProps, Text } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { Principals, usePrincipalName } from "../api/principals";
import { Person } from "./Person";

interface Props extends Omit<SelectProps, "value" | "onChange" | "data"> {
  value: string | null;
  onChange: (id: string | null) => void;
  /** Offers groups and job titles as well as people. */
  groups?: boolean;
}

export function PrincipalPicker({ value, onChange, groups = false, ...props }: Props) {
  const chosen = usePrincipalName(value);
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed === chosen ? "" : typed, 150);
  const { data, isError } = useQuery({ ...api.query(Principals, { search, usersOnly: !groups }), placeholderData: keepPreviousData });
  const found = data?.routeslipPrincipals ?? [];
  const options = found.map(({ id, name }) => ({ value: id, label: name }));
  if (value && !found.some(({ id }) => id === value)) options.push({ value, label: chosen });
  const note = (id: string) =>
    id.startsWith("group:") ? "Group" : id.startsWith("title:") ? "Job title" : (found.find((one) => one.id === id)?.title ?? id);
  return (
    <Select
      searchable
      clearable
      clearButtonProps={{ "aria-label": "Clear" }}
      placeholder="Search by name"
      nothingFoundMessage={isError ? "The search failed. Check your connection." : data && "Nobody has that name."}
      data={options}
      filter={({ options: all }) => all.slice(0, found.length)}
      renderOption={({ option }) => (
        <Group justify="space-between" flex={1} wrap="nowrap">
          <Person name={option.label} />
          <Text size="xs" c="dimmed">
            {note(option.value)}
          </Text>
        </Group>
      )}
      value={value}
      onChange={(id) => {
        onChange(id);
      }}
      onSearchChange={setTyped}
      {...props}
    />
  );
}

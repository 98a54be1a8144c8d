import { Select } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { IconSearch } from "@tabler/icons-react";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { messageOf } from "../api/errors";
import type { Field } from "../api/processes";
import { keyOf, type Reference, rowsQuery, rowText, searchFor, useRowText, valueFor } from "./references";
import type { Captions } from "./TypedInput";

interface Props extends Captions {
  /** It has a reference. */
  field: Field;
  value: unknown;
  onChange: (value: unknown) => void;
}

/** Chooses a row of the table that a field references. */
export function LookUp({ field, value, onChange, ...captions }: Props) {
  const reference = field.references as Reference;
  const chosenText = useRowText(field, reference, value);
  const [typed, setTyped] = useState("");
  const [search] = useDebouncedValue(typed === chosenText ? "" : typed.trim(), 200);
  const [wanted, setWanted] = useState(false);
  const { data, error } = useQuery({
    ...rowsQuery(reference, searchFor(reference, search)),
    enabled: wanted,
    placeholderData: keepPreviousData,
  });

  const options = new Map(data?.rows.nodes.map((row) => [JSON.stringify(valueFor(field, reference, row)), rowText(reference, row)]));
  // Someone who may not see the table can still give a key.
  const mayBeKey = !field.fields && (field.type === "String" ? !!search : /^\d+$/.test(search));
  if (data && options.size === 0 && mayBeKey) options.set(JSON.stringify(search), `Not found. Use “${search}” anyway`);
  const offered = options.size;
  const key = keyOf(field, reference, value);
  const chosen = key ? JSON.stringify(valueFor(field, reference, key)) : null;
  if (chosen) options.set(chosen, chosenText);
  return (
    <Select
      {...captions}
      searchable
      clearable
      clearButtonProps={{ "aria-label": "Clear" }}
      placeholder="Search"
      leftSection={<IconSearch size={15} aria-hidden />}
      nothingFoundMessage={error ? messageOf(error) : data && "Nothing matches. Try other words."}
      data={Array.from(options, ([id, label]) => ({ value: id, label }))}
      filter={({ options: all }) => all.slice(0, offered)}
      value={chosen}
      onChange={(id) => onChange(id && (JSON.parse(id) as unknown))}
      onSearchChange={setTyped}
      onDropdownOpen={() => setWanted(true)}
    />
  );
}

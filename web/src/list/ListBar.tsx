import { ActionIcon, Group, Menu, TextInput } from "@mantine/core";
import { useDebouncedCallback, useHotkeys } from "@mantine/hooks";
import { IconArrowDown, IconArrowsSort, IconArrowUp, IconCheck, IconColumns3, IconDownload, IconSearch } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef, useState } from "react";
import { notifyFailure } from "../ui/notify";
import { setParams } from "../ui/url";
import { isScalar } from "../values/text";
import { usePhone } from "./DataList";
import { download } from "./export";
import { AddFilter, FilterChips } from "./FilterBar";
import { type ListState, setSort } from "./state";
import type { ListQuery } from "./usePages";

interface Props {
  state: ListState;
  list: ListQuery;
  /** Said at the foot of the menus of filters and columns. */
  hint?: string;
  /** Controls that come before the search. */
  children?: ReactNode;
}

/** The search, filters, columns and export of a list. */
export function ListBar({ state, list, hint, children }: Props) {
  const phone = usePhone();
  return (
    <>
      <Group gap="xs">
        {children}
        <Group gap="xs" wrap="nowrap" flex="1 1 20rem">
          <Search search={state.search} />
          <AddFilter state={state} hint={hint} />
          {phone ? <SortMenu state={state} /> : <ColumnMenu state={state} hint={hint} />}
          <ExportMenu state={state} list={list} />
        </Group>
      </Group>
      <FilterChips state={state} />
    </>
  );
}

function Search({ search }: { search: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [typing, setTyping] = useState<string>();
  const apply = useDebouncedCallback((q: string) => {
    setParams({ q });
  }, 200);
  useHotkeys([["/", () => input.current?.focus(), { usePhysicalKeys: false }]]);
  return (
    <TextInput
      ref={input}
      type="search"
      aria-label="Search"
      placeholder="Search"
      flex={1}
      leftSection={<IconSearch size={16} aria-hidden />}
      value={typing ?? search}
      onChange={({ currentTarget: { value } }) => {
        setTyping(value);
        apply(value);
      }}
      onKeyDown={({ key, currentTarget }) => {
        if (key === "Enter" || key === "Escape") currentTarget.blur();
      }}
      onBlur={() => {
        apply.flush();
        setTyping(undefined);
      }}
    />
  );
}

function IconMenu(props: { label: string; icon: ReactNode; busy?: boolean; stays?: boolean; children: ReactNode }) {
  return (
    <Menu position="bottom-end" closeOnItemClick={!props.stays}>
      <Menu.Target>
        <ActionIcon variant="default" size="input-sm" aria-label={props.label} title={props.label} loading={props.busy}>
          {props.icon}
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown miw={180} maw={260} mah="70vh" style={{ overflowY: "auto" }}>
        {props.children}
      </Menu.Dropdown>
    </Menu>
  );
}

function ColumnMenu({ state: { columns, shown }, hint }: Pick<Props, "state" | "hint">) {
  return (
    <IconMenu label="Columns" icon={<IconColumns3 size={17} />} stays>
      {columns.slice(1).map((column) => {
        const on = shown.includes(column);
        return (
          <Menu.Item
            key={column.key}
            renderRoot={(props) => <button {...props} type="button" role="menuitemcheckbox" aria-checked={on} />}
            leftSection={<IconCheck size={15} opacity={on ? 1 : 0} aria-hidden />}
            onClick={() => {
              const next = on ? shown.filter((other) => other !== column) : [...shown, column];
              setParams({ columns: next.map(({ key }) => key).join() });
            }}
          >
            {column.label}
          </Menu.Item>
        );
      })}
      {hint && <Menu.Label>{hint}</Menu.Label>}
    </IconMenu>
  );
}

function SortMenu({ state: { columns, sort } }: Pick<Props, "state">) {
  const Arrow = sort?.descending ? IconArrowDown : IconArrowUp;
  return (
    <IconMenu label="Sort" icon={<IconArrowsSort size={17} />}>
      {columns
        .filter(({ field }) => isScalar(field))
        .map(({ key, label }) => (
          <Menu.Item
            key={key}
            rightSection={sort?.key === key && <Arrow size={15} aria-label={sort.descending ? "descending" : "ascending"} />}
            onClick={() => {
              setSort({ key, descending: sort?.key === key && !sort.descending });
            }}
          >
            {label}
          </Menu.Item>
        ))}
    </IconMenu>
  );
}

function ExportMenu({ state, list }: Pick<Props, "state" | "list">) {
  const { mutate, isPending } = useMutation({
    mutationFn: (format: string) => download(list, state.shown, format),
    onError: (error) => {
      notifyFailure(error, "The export failed");
    },
  });
  return (
    <IconMenu label="Export" icon={<IconDownload size={17} />} busy={isPending}>
      <Menu.Label>Export every row of this list</Menu.Label>
      {Object.entries({ xlsx: "Excel workbook", csv: "CSV file" }).map(([format, name]) => (
        <Menu.Item
          key={format}
          onClick={() => {
            mutate(format);
          }}
        >
          {name}
        </Menu.Item>
      ))}
    </IconMenu>
  );
}

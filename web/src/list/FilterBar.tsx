import { Button, Group, Loader, Menu, Popover } from "@mantine/core";
import { IconFilter, IconX } from "@tabler/icons-react";
import { lazy, type ReactNode, Suspense, useState } from "react";
import { usePrincipalName } from "../api/principals";
import { describe, type Filter, operatorsFor } from "./filters";
import { clearFilters, type ListState, setFilter } from "./state";

const FilterEditor = lazy(() => import("./FilterEditor"));

function Editing({ filter, close, children }: { filter?: Filter; close: () => void; children: ReactNode }) {
  return (
    <Popover opened={!!filter} onDismiss={close} position="bottom-start" shadow="md" width={290} withRoles={false}>
      <Popover.Target>{children}</Popover.Target>
      <Popover.Dropdown role="dialog" aria-label={`Filter by ${filter?.column.label ?? ""}`}>
        <Suspense fallback={<Loader size="sm" />}>
          {filter && <FilterEditor key={filter.column.key} filter={filter} close={close} />}
        </Suspense>
      </Popover.Dropdown>
    </Popover>
  );
}

export function AddFilter({ state: { columns, filters }, hint }: { state: ListState; hint?: string }) {
  const [editing, setEditing] = useState<Filter>();
  return (
    <Editing
      filter={editing}
      close={() => {
        setEditing(undefined);
      }}
    >
      <div>
        <Menu position="bottom-start" returnFocus={false}>
          <Menu.Target>
            <Button variant="default" fw={500} px="sm" leftSection={<IconFilter size={16} aria-hidden />}>
              Filter
            </Button>
          </Menu.Target>
          <Menu.Dropdown miw={180} maw={260} mah="70vh" style={{ overflowY: "auto" }}>
            {columns
              .filter(({ field }) => operatorsFor(field).length > 0)
              .map((column) => (
                <Menu.Item
                  key={column.key}
                  onClick={() => {
                    setEditing(filters.find((filter) => filter.column === column) ?? { column, conditions: {} });
                  }}
                >
                  {column.label}
                </Menu.Item>
              ))}
            {hint && <Menu.Label>{hint}</Menu.Label>}
          </Menu.Dropdown>
        </Menu>
      </div>
    </Editing>
  );
}

export function FilterChips({ state }: { state: ListState }) {
  if (state.filters.length === 0) return null;
  return (
    <Group gap="xs">
      {state.filters.map((filter) => (
        <Chip key={filter.column.key} filter={filter} />
      ))}
      <Button
        variant="subtle"
        color="gray"
        size="xs"
        onClick={() => {
          clearFilters(state);
        }}
      >
        Clear all
      </Button>
    </Group>
  );
}

function Chip({ filter }: { filter: Filter }) {
  const [open, setOpen] = useState(false);
  const { column, conditions } = filter;
  const person = usePrincipalName(column.field.type === "User" ? conditions.eq?.[0] : undefined);
  return (
    <Editing
      filter={open ? filter : undefined}
      close={() => {
        setOpen(false);
      }}
    >
      <Button.Group maw="100%">
        <Button
          variant="light"
          size="xs"
          pr={4}
          onClick={() => {
            setOpen(!open);
          }}
        >
          {column.label}: {person || describe(filter)}
        </Button>
        <Button
          variant="light"
          size="xs"
          px={6}
          flex="none"
          aria-label={`Remove the filter on ${column.label}`}
          onClick={() => {
            setFilter({ column, conditions: {} });
          }}
        >
          <IconX size={14} />
        </Button>
      </Button.Group>
    </Editing>
  );
}

import { Badge } from "@mantine/core";
import type { InstanceState } from "../gql/graphql";

export const states: Record<InstanceState, { label: string; color: string }> = {
  ACTIVE: { label: "In progress", color: "blue" },
  SUSPENDED: { label: "Suspended", color: "orange" },
  ERROR: { label: "Failed", color: "red" },
  COMPLETED: { label: "Completed", color: "green" },
  CANCELLED: { label: "Cancelled", color: "gray" },
};

export function StateBadge({ state }: { state: InstanceState }) {
  return (
    <Badge color={states[state].color} miw="max-content">
      {states[state].label}
    </Badge>
  );
}

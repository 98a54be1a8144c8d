import { Badge } from "@mantine/core";
import { formatDateTime, formatRelative } from "../locale/dates";
import { useNow } from "../ui/Moment";

/** Work that is due within this many milliseconds is due soon. */
export const soon = 2 * 86_400_000;

export function dueColor(at: string | null | undefined, now: number): "red" | "orange" | undefined {
  const left = at ? Date.parse(at) - now : Infinity;
  return left < 0 ? "red" : left < soon ? "orange" : undefined;
}

export function Due({ at }: { at: string | null | undefined }) {
  const now = useNow();
  if (!at) return null;
  const color = dueColor(at, now);
  const when = formatRelative(at, now).replace(/minutes?/, "min");
  const overdue = when === "just now" ? "Overdue" : `${when.replace(" ago", "")} overdue`;
  return (
    <Badge color={color ?? "gray"} title={formatDateTime(at)}>
      {color === "red" ? overdue : `Due ${when.replace("just ", "")}`}
    </Badge>
  );
}

import { IconUsers } from "@tabler/icons-react";
import { usePrincipalName } from "../api/principals";
import classes from "./Person.module.css";

const colors = ["brand", "blue", "orange", "green", "yellow", "red"];

export function Initials({ name, size = 22 }: { name: string; size?: number }) {
  const words = name.match(/\p{L}[^\s-]*/gu)?.slice(0, 2) ?? [name];
  const color = colors[Array.from(name).reduce((sum, letter) => sum + letter.charCodeAt(0), 0) % colors.length] ?? "gray";
  return (
    <span
      aria-hidden
      className={classes.initials}
      data-initials={words.map((word) => Array.from(word)[0]).join("")}
      style={{
        width: size,
        height: size,
        fontSize: size * 0.43,
        color: `var(--mantine-color-${color}-text)`,
        background: `var(--mantine-color-${color}-light)`,
      }}
    />
  );
}

export function Person({ name }: { name: string }) {
  return (
    <span className={classes.person}>
      <Initials name={name} />
      <span>{name}</span>
    </span>
  );
}

/** A user, group or title of whom only the id is at hand. */
export function Principal({ id }: { id: string }) {
  const name = usePrincipalName(id);
  if (!id.includes(":")) return <Person name={name} />;
  const group = id.startsWith("group:");
  return (
    <span className={classes.person}>
      <span className={classes.several} role="img" aria-label={group ? "Group" : "Job title"}>
        <IconUsers size={13} aria-hidden />
      </span>
      <span>{group ? name.charAt(0).toUpperCase() + name.slice(1) : name}</span>
    </span>
  );
}

import { Anchor, Text } from "@mantine/core";
import { IconPaperclip } from "@tabler/icons-react";
import type { ReactNode } from "react";
import type { Field } from "../api/processes";
import { type Reference, useRowText } from "../form/references";
import { formatBytes } from "../locale/numbers";
import { labelOf } from "../locale/words";
import { Person, Principal } from "../ui/Person";
import { isEmpty, isNumeric, itemOf, type StoredFile, valueText } from "./text";
import classes from "./Value.module.css";

type Members = Record<string, unknown>;

/** Shows any datafield's value, as a typed query or a JSON value has it. */
export function Value({ field, value }: { field: Field; value: unknown }) {
  if (isEmpty(value)) {
    return (
      <Text span inherit c="dimmed">
        –
      </Text>
    );
  }
  if (field.list) return <Items field={field} items={value as unknown[]} />;
  if (field.references && (field.fields?.length ?? 1) === field.references.key.length) {
    return <Referenced field={field} reference={field.references} value={value} />;
  }
  switch (field.type) {
    case "User":
      return typeof value === "string" ? <Principal id={value} /> : <Person name={valueText(field, value)} />;
    case "File":
      return <FileLink file={value as StoredFile} />;
    case "Object":
      return field.fields ? <Values fields={field.fields} values={value as Members} /> : <Source text={JSON.stringify(value, null, 2)} />;
    case "JSON":
      return <Source text={JSON.stringify(value, null, 2)} />;
    case "XML":
      return <Source text={value as string} />;
    default:
      return <span className={isNumeric(field) ? "figures" : "prose"}>{valueText(field, value)}</span>;
  }
}

function Referenced({ field, reference, value }: { field: Field; reference: Reference; value: unknown }) {
  return <span className="prose">{useRowText(field, reference, value)}</span>;
}

function Items({ field, items }: { field: Field; items: unknown[] }) {
  const columns = field.fields;
  if (!columns) {
    return (
      <ul className={classes.items}>
        {items.map((item, i) => (
          <li key={i}>
            <Value field={itemOf(field)} value={item} />
          </li>
        ))}
      </ul>
    );
  }
  return (
    <div className={classes.table} tabIndex={0} role="group" aria-label={labelOf(field)}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column.name} data-numeric={isNumeric(column) || undefined}>
                {labelOf(column)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {items.map((item, i) => (
            <tr key={i}>
              {columns.map((column) => (
                <td key={column.name} data-numeric={isNumeric(column) || undefined}>
                  <Value field={column} value={(item as Members)[column.name]} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Source({ text }: { text: string }) {
  return (
    <pre className={classes.source} tabIndex={0}>
      {text}
    </pre>
  );
}

export function FileLink({ file }: { file: StoredFile }) {
  return (
    <span className={classes.file}>
      <IconPaperclip size={15} aria-hidden />
      <Anchor href={`/files/${encodeURIComponent(file.id)}`} download inherit className="prose">
        {file.name}
      </Anchor>
      <Text span size="xs" c="dimmed">
        {formatBytes(Number(file.size))}
      </Text>
    </span>
  );
}

/** A grid of Facts. */
export function Facts({ children }: { children: ReactNode }) {
  return <dl className={classes.facts}>{children}</dl>;
}

export function Fact({ label, wide, children }: { label: string; wide?: boolean; children: ReactNode }) {
  return (
    <div data-wide={wide || undefined}>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** Datafields with their labels. */
export function Values({ fields, values }: { fields: Field[]; values: Members }) {
  return (
    <Facts>
      {fields.map((field) => {
        const value = values[field.name];
        const large =
          ["Object", "JSON", "XML", "File"].includes(field.type) ||
          !!field.references ||
          (typeof value === "string" && /.{40}|\S{20}/s.test(value));
        return (
          <Fact key={field.name} label={labelOf(field)} wide={large && !isEmpty(value)}>
            <Value field={field} value={value} />
          </Fact>
        );
      })}
    </Facts>
  );
}

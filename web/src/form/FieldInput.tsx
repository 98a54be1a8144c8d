import { Button, Checkbox, CloseButton, Group, Input, MultiSelect, Select, Stack, Textarea, TextInput } from "@mantine/core";
import { IconPlus } from "@tabler/icons-react";
import { type ReactNode, useState } from "react";
import type { Field } from "../api/processes";
import { humanize, labelOf } from "../locale/words";
import { PrincipalPicker } from "../ui/PrincipalPicker";
import { isEmpty, itemOf, type StoredFile } from "../values/text";
import { FilesInput } from "./FilesInput";
import classes from "./form.module.css";
import { LookUp } from "./LookUp";
import { type Members, newItem, notations } from "./typed";
import { type Captions, TypedInput } from "./TypedInput";

/** What the inputs of a form share. */
export interface Marks {
  /** The problem at a path or, with `within`, anywhere in it. */
  problemAt: (path: string, within: boolean) => string | undefined;
  /** The user has left the input at a path, or is typing in it. */
  visit: (path: string, left: boolean) => void;
}

interface Props {
  field: Field;
  /** Such as `lines[2].amount`. */
  path: string;
  value: unknown;
  onChange: (value: unknown) => void;
  marks: Marks;
  /** Names an item of a list, which shows no label. */
  item?: string;
}

/** Whether a text gets a box that grows. */
const mayBeLong = (field: Field, path: string) =>
  path === field.name && !field.indexed && !field.pattern && Number(field.max ?? Infinity) > 200;

/** Whether a field takes a whole row of the form. */
const isWide = (field: Field, path: string) =>
  field.list ||
  !!field.references ||
  ["Object", "File", "JSON", "XML"].includes(field.type) ||
  (field.type === "String" && mayBeLong(field, path));

export function Grid({ children }: { children: ReactNode }) {
  return <div className={classes.grid}>{children}</div>;
}

export function Cell({ field, path = field.name, children }: { field: Field; path?: string; children: ReactNode }) {
  return <div className={isWide(field, path) ? classes.wide : undefined}>{children}</div>;
}

/** The control for any datafield. */
export function FieldInput(props: Props) {
  const { field, path, value, marks, item } = props;
  const nests = field.list ? field.type !== "File" && field.type !== "Enum" : !!field.fields;
  const captions: Captions = {
    ...(item ? { "aria-label": item } : { label: labelOf(field), description: field.description, withAsterisk: field.required }),
    error: marks.problemAt(path, !nests),
  };
  if (field.visible === false && path === field.name)
    captions.description = `${field.description ?? ""} You can set this, but not read it back.`;
  const choose = (chosen: unknown) => {
    props.onChange(chosen);
    marks.visit(path, true);
  };
  const typing = {
    ...captions,
    onChange: (typed: unknown) => {
      props.onChange(typed);
      marks.visit(path, false);
    },
    onBlur: () => {
      marks.visit(path, true);
    },
  };
  const options = field.values?.map((word) => ({ value: word, label: humanize(word) }));
  const searchable = !!options && options.length > 8;

  if (field.type === "File") {
    const files = (isEmpty(value) ? [] : [value].flat()) as StoredFile[];
    return <FilesInput {...captions} many={field.list} files={files} onChange={(next) => choose(field.list ? next : (next[0] ?? null))} />;
  }
  if (field.list && options) {
    return (
      <MultiSelect
        {...captions}
        placeholder="Choose"
        data={options}
        searchable={searchable}
        value={(value ?? []) as string[]}
        onChange={choose}
      />
    );
  }
  if (field.list) return <ListInput {...props} captions={captions} />;
  if (field.fields) return <ObjectInput {...props} captions={captions} />;
  if (field.references?.listed) return <LookUp {...captions} field={field} value={value} onChange={choose} />;
  if (notations[field.type]) return <TypedInput {...typing} type={field.type} unsigned={Number(field.min ?? -1) >= 0} value={value} />;
  switch (field.type) {
    case "Object": // nested deeper than the definitions were read
      return <TypedInput {...typing} type="JSON" value={value} />;
    case "User":
      return <PrincipalPicker {...captions} value={(value ?? null) as string | null} onChange={choose} />;
    case "Enum":
      return (
        <Select
          {...captions}
          data={options}
          searchable={searchable}
          placeholder="Choose"
          allowDeselect={false}
          clearable={!field.required}
          clearButtonProps={{ "aria-label": "Clear" }}
          value={(value ?? null) as string | null}
          onChange={choose}
        />
      );
    case "Boolean":
      return <BooleanInput {...captions} field={field} value={value} onChange={choose} />;
  }
  const text = {
    ...typing,
    value: (value ?? "") as string,
    onChange: ({ currentTarget }: { currentTarget: { value: string } }) => typing.onChange(currentTarget.value),
  };
  if (field.type === "XML")
    return (
      <Textarea {...text} autosize minRows={3} maxRows={16} placeholder="XML" spellCheck={false} classNames={{ input: classes.source }} />
    );
  return mayBeLong(field, path) || /[\r\n]/.test(text.value) ? <Textarea {...text} autosize maxRows={12} /> : <TextInput {...text} />;
}

/** A box to tick or, where no answer differs from no, a choice of both. */
function BooleanInput({ field, value, onChange, withAsterisk, ...captions }: Captions & Pick<Props, "field" | "value" | "onChange">) {
  const [answered] = useState(typeof value === "boolean");
  if (answered || typeof field.default === "boolean") {
    return (
      <Checkbox
        {...captions}
        className={classes.tick}
        radius="sm"
        checked={value === true}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
    );
  }
  return (
    <Select
      {...captions}
      withAsterisk={withAsterisk}
      placeholder="Choose"
      data={["Yes", "No"]}
      value={typeof value === "boolean" ? (value ? "Yes" : "No") : null}
      onChange={(chosen) => onChange(chosen && chosen === "Yes")}
    />
  );
}

function Fieldset({ captions, children }: { captions: Captions; children: ReactNode }) {
  const { "aria-label": name, ...shown } = captions;
  return (
    <Input.Wrapper
      {...shown}
      role="group"
      aria-label={name ?? (captions.label as string)}
      labelElement="div"
      data-invalid={!!captions.error || undefined}
    >
      <Stack gap="xs" align="stretch" mt={name ? 0 : 4} mb={captions.error ? 4 : 0}>
        {children}
      </Stack>
    </Input.Wrapper>
  );
}

function Add({ children, onClick }: { children: string; onClick: () => void }) {
  return (
    <div>
      <Button variant="default" size="xs" leftSection={<IconPlus size={14} aria-hidden />} onClick={onClick}>
        {children}
      </Button>
    </div>
  );
}

const itemsAtOnce = 50;

function ListInput({ field, path, value, onChange, marks, captions }: Props & { captions: Captions }) {
  const items = (value ?? []) as unknown[];
  const [shown, setShown] = useState(itemsAtOnce);
  // An input keeps state of its own, which must not pass to the item that moves up.
  const [removals, setRemovals] = useState(0);
  const name = (i: number) => `${labelOf(field)} ${String(i + 1)}`;
  const all = items.length <= shown || items.some((_, i) => i >= shown && marks.problemAt(`${path}[${String(i)}]`, true));
  return (
    <Fieldset captions={captions}>
      {(all ? items : items.slice(0, shown)).map((item, i) => (
        <Group key={`${String(removals)} ${String(i)}`} gap={4} wrap="nowrap" align="start">
          <div className={classes.item}>
            <FieldInput
              field={{ ...itemOf(field), required: true }}
              path={`${path}[${String(i)}]`}
              item={name(i)}
              value={item}
              marks={marks}
              onChange={(next) => onChange(items.with(i, next))}
            />
          </div>
          <CloseButton
            mt={4}
            aria-label={`Remove ${name(i)}`}
            onClick={() => {
              setRemovals(removals + 1);
              onChange(items.toSpliced(i, 1));
            }}
          />
        </Group>
      ))}
      {all ? (
        <Add
          onClick={() => {
            setShown(Infinity);
            onChange([...items, newItem(field)]);
          }}
        >
          Add
        </Add>
      ) : (
        <Add onClick={() => setShown(shown + itemsAtOnce)}>Show more</Add>
      )}
    </Fieldset>
  );
}

function ObjectInput({ field, path, value, onChange, marks, item, captions }: Props & { captions: Captions }) {
  const members = (value ?? newItem(field)) as Members;
  const key = field.references?.listed ? field.references.key : [];
  const others = field.fields?.filter(({ name }) => !key.includes(name)) ?? [];
  const lookUp = key.length > 0 && (
    <LookUp
      {...(others.length > 0 ? { label: humanize(field.references?.as ?? "") } : captions)}
      error={captions.error ?? key.map((name) => marks.problemAt(`${path}.${name}`, true)).find(Boolean)}
      field={field}
      value={value}
      onChange={(found) => onChange(found && { ...members, ...(found as Members) })}
    />
  );
  if (others.length === 0) return lookUp;
  if (!value && !field.required) {
    return (
      <Fieldset captions={captions}>
        <Add onClick={() => onChange(members)}>Fill in</Add>
      </Fieldset>
    );
  }
  return (
    <Fieldset captions={captions}>
      <div className={classes.object}>
        <Grid>
          {lookUp && <Cell field={field}>{lookUp}</Cell>}
          {others.map((member) => (
            <Cell key={member.name} field={member} path={`${path}.${member.name}`}>
              <FieldInput
                field={member}
                path={`${path}.${member.name}`}
                value={members[member.name]}
                marks={marks}
                onChange={(next) => onChange({ ...members, [member.name]: next })}
              />
            </Cell>
          ))}
        </Grid>
        {!item && !field.required && (
          <Button variant="subtle" color="gray" size="compact-xs" mt="xs" onClick={() => onChange(null)}>
            Leave {labelOf(field)} empty
          </Button>
        )}
      </div>
    </Fieldset>
  );
}

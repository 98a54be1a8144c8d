import { ActionIcon, type InputWrapperProps, Textarea, TextInput } from "@mantine/core";
import { IconCalendar } from "@tabler/icons-react";
import { useRef, useState } from "react";
import { localParts } from "../locale/dates";
import classes from "./form.module.css";
import { notations, readTyped, writeTyped } from "./typed";

/** What every control of a field is given. */
export interface Captions extends Pick<InputWrapperProps, "label" | "description" | "error" | "withAsterisk"> {
  "aria-label"?: string;
  onBlur?: () => void;
}

interface Props extends Captions {
  /** A number, date or JSON type. */
  type: string;
  /** A phone's number pad may have no minus sign, so only a number that needs none gets it. */
  unsigned?: boolean;
  value: unknown;
  onChange: (value: unknown) => void;
}

/** A text box for a value that has a notation. The text stays as it is typed until the box is left. */
export function TypedInput({ type, unsigned, value, onChange, onBlur, ...captions }: Props) {
  const [typing, setTyping] = useState<string>();
  const notation = notations[type];
  if (!notation) return null;
  const props = {
    ...captions,
    value: typing ?? writeTyped(notation, value),
    placeholder: notation.placeholder,
    autoComplete: "off",
    spellCheck: false,
    onChange: ({ currentTarget }: { currentTarget: { value: string } }) => {
      setTyping(currentTarget.value);
      onChange(readTyped(notation, currentTarget.value));
    },
    onBlur: () => {
      setTyping(undefined);
      onBlur?.();
    },
  };
  if (type === "JSON") return <Textarea {...props} autosize minRows={3} maxRows={16} classNames={{ input: classes.source }} />;
  if (type !== "Date" && type !== "DateTime")
    return <TextInput {...props} inputMode={unsigned ? "decimal" : "text"} classNames={{ input: "figures" }} />;
  const pick = (picked: unknown) => {
    setTyping(undefined);
    onChange(picked);
  };
  return <TextInput {...props} rightSection={<Calendar timed={type === "DateTime"} value={value} onChange={pick} />} />;
}

/** Opens the browser's own calendar. */
function Calendar({ timed, value, onChange }: { timed: boolean; value: unknown; onChange: (value: string | null) => void }) {
  const input = useRef<HTMLInputElement>(null);
  const known = typeof value === "string" ? value : "";
  const local = known && timed ? Object.values(localParts(known)).join("T") : known;
  return (
    <>
      <ActionIcon variant="subtle" color="gray" aria-label="Open the calendar" tabIndex={-1} onClick={() => input.current?.showPicker()}>
        <IconCalendar size={16} />
      </ActionIcon>
      <input
        ref={input}
        type={timed ? "datetime-local" : "date"}
        className={classes.calendar}
        aria-hidden
        tabIndex={-1}
        max={timed ? "9999-12-31T23:59" : "9999-12-31"}
        value={local}
        onChange={({ currentTarget: { value: picked } }) => {
          onChange(picked ? (timed ? new Date(picked).toISOString() : picked) : null);
        }}
      />
    </>
  );
}

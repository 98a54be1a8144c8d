import { Button, Code, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { IconAdjustments } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { adminApi } from "../api/client";
import { ApiError } from "../api/errors";
import { parseExact } from "../api/json";
import type { AllSettingsQuery } from "../gql-admin/graphql";
import { formatNumber, parseNumber } from "../locale/numbers";
import { Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { ChangeDialog } from "./actions";
import { Table } from "./lists";
import { AllSettings, SetSetting } from "./node.admin";

type Setting = AllSettingsQuery["settings"][number];

const typeOf = (json: string) => typeof JSON.parse(json);

function shown(json: string) {
  if (typeOf(json) === "number") return formatNumber(json);
  return typeOf(json) === "string" ? <span className="prose">{JSON.parse(json) as string}</span> : <Code>{json}</Code>;
}

export function Settings() {
  const [editing, setEditing] = useState<Setting>();
  const columns = {
    Setting: ({ name }: Setting) => name,
    Value: ({ json }: Setting) => shown(json),
    "In its file": ({ json, fileJson }: Setting) => (json === fileJson ? "The same" : shown(fileJson)),
    Actions: (setting: Setting) => (
      <Button size="xs" variant="default" aria-label={`Change: ${setting.name}`} onClick={() => setEditing(setting)}>
        Change
      </Button>
    ),
  };
  return (
    <Section title="Settings of the processes">
      <Loaded query={useQuery(adminApi.query(AllSettings))}>
        {({ settings }) =>
          settings.length > 0 ? (
            <Table rows={settings} keyOf={({ name }) => name} columns={columns} />
          ) : (
            <Empty icon={IconAdjustments} title="No settings">
              Deploy a settings document with values, such as a limit, that you can then change here.
            </Empty>
          )
        }
      </Loaded>
      {editing && <SettingDialog setting={editing} onClose={() => setEditing(undefined)} />}
    </Section>
  );
}

function typed(json: string): string {
  if (typeOf(json) === "number") return formatNumber(json, { grouped: false });
  return typeOf(json) === "string" ? (JSON.parse(json) as string) : JSON.stringify(parseExact(json), null, 2);
}

function read(type: string, text: string): unknown {
  if (type === "string") return text;
  try {
    return parseExact(type === "number" ? (parseNumber(text) ?? "") : text);
  } catch {
    throw new ApiError(
      "BAD_USER_INPUT",
      type === "number" ? `write a number, such as ${formatNumber("1234.5")}` : "this is not JSON",
      "value",
    );
  }
}

function SettingDialog({ setting: { name, json }, onClose }: { setting: Setting; onClose: () => void }) {
  const type = typeOf(json);
  const [text, setText] = useState(typed(json));
  const save = async () => adminApi.request(SetSetting, { name, value: read(type, text) });
  return (
    <ChangeDialog title={`Change ${name}`} confirm="Save" fields={["value"]} run={save} done="Saved." onClose={onClose}>
      {(errorAt) => {
        const input = {
          label: "Value",
          description: "It counts from now on, until a deployment changes it.",
          value: text,
          error: errorAt("value"),
          "data-autofocus": true,
          onChange: (event: { target: { value: string } }) => setText(event.target.value),
        };
        if (type === "boolean") return <NativeSelect data={["true", "false"]} {...input} />;
        return type === "number" ? <TextInput inputMode="decimal" {...input} /> : <Textarea rows={5} {...input} />;
      }}
    </ChangeDialog>
  );
}

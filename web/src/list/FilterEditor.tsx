import { Button, Checkbox, FocusTrap, Group, Radio, Stack, Text, TextInput } from "@mantine/core";
import { useState } from "react";
import { TypedInput } from "../form/TypedInput";
import { isUnreadable } from "../form/typed";
import { humanize } from "../locale/words";
import { PrincipalPicker } from "../ui/PrincipalPicker";
import { isEmpty } from "../values/text";
import { type Filter, isTemporal, type Operator } from "./filters";
import { setFilter } from "./state";

export default function FilterEditor({ filter: { column, conditions }, close }: { filter: Filter; close: () => void }) {
  const { field } = column;
  const [values, setValues] = useState<Partial<Record<Operator, unknown[]>>>(conditions);
  const [tried, setTried] = useState(false);
  const set = (operator: Operator, ...given: unknown[]) => {
    setValues({ ...values, [operator]: given.filter((value) => !isEmpty(value)) });
  };
  const one = (operator: Operator) => ({
    value: (values[operator]?.[0] ?? "") as string,
    onChange: (value: unknown) => {
      set(operator, value);
    },
  });
  const bound = (operator: Operator, label: string) => {
    const value = values[operator]?.[0];
    const error = tried && isUnreadable(value) ? value._problem : undefined;
    return <TypedInput type={isTemporal(field) ? "Date" : field.type} label={label} error={error} {...one(operator)} />;
  };

  function controls() {
    switch (field.type) {
      case "String":
        return (
          <TextInput
            label="Contains"
            value={one("contains").value}
            onChange={({ currentTarget }) => {
              set("contains", currentTarget.value);
            }}
          />
        );
      case "User":
        return <PrincipalPicker label="Is" comboboxProps={{ withinPortal: false }} {...one("eq")} value={one("eq").value || null} />;
      case "Boolean":
        return (
          <Radio.Group aria-label={column.label} {...one("eq")}>
            <Group>
              <Radio value="true" label="Yes" />
              <Radio value="false" label="No" />
            </Group>
          </Radio.Group>
        );
      case "Enum":
        return (
          <Checkbox.Group
            aria-label={column.label}
            value={(values.in ?? []) as string[]}
            onChange={(chosen) => {
              set("in", ...chosen);
            }}
          >
            <Stack gap="xs" mah={280} p={4} style={{ overflowY: "auto" }}>
              {field.values?.map((value) => (
                <Checkbox key={value} value={value} label={humanize(value)} radius="sm" />
              ))}
            </Stack>
          </Checkbox.Group>
        );
      default:
        return (
          <>
            {bound("gte", "From")}
            {bound("lte", "Up to and including")}
          </>
        );
    }
  }

  return (
    <FocusTrap>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          setTried(true);
          if (Object.values(values).flat().some(isUnreadable)) return;
          setFilter({ column, conditions: values as Filter["conditions"] });
          close();
        }}
      >
        <Stack gap="xs">
          <Text size="sm" fw={650}>
            {column.label}
          </Text>
          {controls()}
          <Button type="submit" mt={4}>
            Apply
          </Button>
        </Stack>
      </form>
    </FocusTrap>
  );
}

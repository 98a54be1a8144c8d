import { Alert, Input, Text } from "@mantine/core";
import { IconAlertCircle } from "@tabler/icons-react";
import { humanize, labelOf } from "../locale/words";
import { Value } from "../values/Value";
import { Cell, FieldInput, Grid } from "./FieldInput";
import classes from "./form.module.css";
import type { Form } from "./useForm";

/** The inputs of a form, with its computed fields among them. */
export function FormFields({ form, computed = true }: { form: Form; computed?: boolean }) {
  const shown = form.fields.filter(({ field, editable }) => editable || (computed && field.computed));
  return (
    <>
      {shown.length > 0 && (
        <Grid>
          {shown.map(({ field, value, editable, deferred }) => (
            <Cell key={field.name} field={field}>
              {editable ? (
                <FieldInput
                  field={field}
                  path={field.name}
                  value={value}
                  marks={form.marks}
                  onChange={(next) => form.set(field.name, next)}
                />
              ) : (
                <Input.Wrapper label={labelOf(field)} labelElement="div" description={field.description}>
                  <div role="status" aria-label={labelOf(field)} className={classes.computed}>
                    {deferred ? (
                      <Text span inherit c="dimmed" fw={400}>
                        Worked out when you send
                      </Text>
                    ) : (
                      <Value field={field} value={value} />
                    )}
                  </div>
                </Input.Wrapper>
              )}
            </Cell>
          ))}
        </Grid>
      )}
      {form.otherProblems.length > 0 && (
        <Alert color="red" icon={<IconAlertCircle size={18} aria-hidden />} py="xs" data-problems>
          {form.otherProblems.map(([path, message]) => (
            <div key={path + message} className="prose">
              {path && `${humanize(path)}: `}
              {message}
            </div>
          ))}
        </Alert>
      )}
    </>
  );
}

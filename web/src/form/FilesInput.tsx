import { Button, CloseButton, FileButton, Group, Input, Text } from "@mantine/core";
import { IconUpload } from "@tabler/icons-react";
import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import { send } from "../api/client";
import { messageOf } from "../api/errors";
import type { StoredFile } from "../values/text";
import { FileLink } from "../values/Value";
import classes from "./form.module.css";
import type { Captions } from "./TypedInput";

/** The key of every upload, for which a form waits. */
export const uploading = ["upload"];

interface Props extends Captions {
  many: boolean;
  files: StoredFile[];
  onChange: (files: StoredFile[]) => void;
}

export function FilesInput(props: Props) {
  const { many, files, onChange, error, "aria-label": name, ...captions } = props;
  // An upload takes a while, and must add to the form as it is by then.
  const latest = useRef(props);
  useEffect(() => {
    latest.current = props;
  });
  const reset = useRef<() => void>(null);
  const upload = useMutation({
    mutationKey: uploading,
    mutationFn: async (chosen: File[]) => {
      const stored: StoredFile[] = [];
      try {
        for (const file of chosen) {
          const response = await send(`/files?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
          stored.push((await response.json()) as StoredFile);
        }
      } finally {
        if (stored.length > 0) latest.current.onChange(many ? [...latest.current.files, ...stored] : stored);
        reset.current?.();
      }
    },
  });
  const add = (chosen: File | File[] | null) => {
    if (chosen && !upload.isPending) upload.mutate([chosen].flat().slice(0, many ? undefined : 1));
  };
  const problem = upload.error ? `The upload failed. ${messageOf(upload.error)}` : error;
  return (
    <Input.Wrapper
      {...captions}
      error={problem}
      role="group"
      aria-label={name ?? (captions.label as string)}
      labelElement="div"
      data-invalid={!!problem || undefined}
    >
      <div
        className={classes.files}
        onDragOver={(event) => event.preventDefault()}
        onDrop={(event) => {
          event.preventDefault();
          add([...event.dataTransfer.files]);
        }}
      >
        {files.map((file, i) => (
          <Group key={i} justify="space-between" wrap="nowrap">
            <FileLink file={file} />
            <CloseButton size="sm" aria-label={`Remove ${file.name}`} onClick={() => onChange(files.toSpliced(i, 1))} />
          </Group>
        ))}
        {(many || files.length === 0) && (
          <Group gap="xs">
            <FileButton multiple={many} resetRef={reset} onChange={add}>
              {(button) => (
                <Button
                  {...button}
                  variant="default"
                  size="xs"
                  loading={upload.isPending}
                  leftSection={<IconUpload size={14} aria-hidden />}
                >
                  {many ? "Add files" : "Choose a file"}
                </Button>
              )}
            </FileButton>
            <Text size="xs" c="dimmed" visibleFrom="sm">
              or drop {many ? "them" : "it"} here
            </Text>
          </Group>
        )}
      </div>
    </Input.Wrapper>
  );
}

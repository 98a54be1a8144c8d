import { Button, Menu } from "@mantine/core";
import {
  IconArrowBackUp,
  IconBan,
  IconChevronDown,
  IconCopy,
  IconPencil,
  IconPlayerPause,
  IconPlayerPlay,
  IconRoute,
} from "@tabler/icons-react";
import { useState } from "react";
import { Link } from "wouter";
import { useProcesses } from "../api/processes";
import type { InstanceState } from "../gql/graphql";
import { notifyFailure } from "../ui/notify";
import { Resume, Suspend, useCommand } from "./commands";
import { CancelDialog, GoToDialog } from "./dialogs";
import { EditDataDialog } from "./EditDataDialog";

interface Props {
  instance: { id: string; _process: string; _state: InstanceState; _canManage: boolean; _canRecall: boolean };
}

export function InstanceActions({ instance: { id, _process: process, _state: state, _canManage: manages, _canRecall: recalls } }: Props) {
  const mayStart = useProcesses().data?.some(({ name, canStart }) => name === process && canStart);
  const [dialog, setDialog] = useState<"recall" | "cancel" | "edit" | "goTo">();
  const suspend = useCommand(Suspend, "Suspended. Its tasks are off the worklists.");
  const resume = useCommand(Resume, "Resumed.");
  const running = state !== "COMPLETED" && state !== "CANCELLED";
  const close = () => setDialog(undefined);
  const onError = (error: Error) => notifyFailure(error);
  return (
    <>
      {mayStart && (
        <Button component={Link} href={`/start/${process}?copy=${id}`} variant="default" leftSection={<IconCopy size={16} aria-hidden />}>
          Copy
        </Button>
      )}
      {recalls && (
        <Button variant="default" leftSection={<IconArrowBackUp size={16} aria-hidden />} onClick={() => setDialog("recall")}>
          Recall
        </Button>
      )}
      {manages && (
        <Menu position="bottom-end">
          <Menu.Target>
            <Button variant="default" rightSection={<IconChevronDown size={16} aria-hidden />}>
              Manage
            </Button>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item leftSection={<IconPencil size={16} aria-hidden />} onClick={() => setDialog("edit")}>
              Edit data
            </Menu.Item>
            <Menu.Item leftSection={<IconRoute size={16} aria-hidden />} onClick={() => setDialog("goTo")}>
              {running ? "Go to step" : "Reopen at a step"}
            </Menu.Item>
            {state === "SUSPENDED" && (
              <Menu.Item leftSection={<IconPlayerPlay size={16} aria-hidden />} onClick={() => resume.mutate({ id }, { onError })}>
                Resume
              </Menu.Item>
            )}
            {running && state !== "SUSPENDED" && (
              <Menu.Item leftSection={<IconPlayerPause size={16} aria-hidden />} onClick={() => suspend.mutate({ id }, { onError })}>
                Suspend
              </Menu.Item>
            )}
            {running && (
              <Menu.Item color="red" leftSection={<IconBan size={16} aria-hidden />} onClick={() => setDialog("cancel")}>
                Cancel request
              </Menu.Item>
            )}
          </Menu.Dropdown>
        </Menu>
      )}
      {(dialog === "recall" || dialog === "cancel") && <CancelDialog id={id} recall={dialog === "recall"} onClose={close} />}
      {dialog === "edit" && <EditDataDialog id={id} onClose={close} />}
      {dialog === "goTo" && <GoToDialog id={id} onClose={close} />}
    </>
  );
}

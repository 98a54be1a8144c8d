import { Notification } from "@mantine/core";
import { useEffect, useState } from "react";
import { messageOf } from "../api/errors";
import classes from "./notify.module.css";

interface Notice {
  id: number;
  message: string;
  title?: string;
  failure?: boolean;
}

let count = 0;
let show: ((notice: Notice) => void) | undefined;

export const notifyDone = (message: string) => show?.({ id: count++, message });

export const notifyFailure = (error: unknown, title?: string) => show?.({ id: count++, message: messageOf(error), title, failure: true });

/** Shows the last few notices. A failure stays longer. */
export function Notices() {
  const [notices, setNotices] = useState<Notice[]>([]);
  const dismiss = (id: number) => setNotices((before) => before.filter((notice) => notice.id !== id));
  useEffect(() => {
    show = (notice) => {
      setNotices((before) => [...before.filter(({ failure }) => failure).slice(-2), notice]);
      setTimeout(() => dismiss(notice.id), notice.failure ? 15_000 : 4_000);
    };
  }, []);
  return (
    <div className={classes.notices} aria-live="polite">
      {notices.map(({ id, message, title, failure }) => (
        <Notification
          key={id}
          role={failure ? "alert" : "status"}
          color={failure ? "red" : undefined}
          title={title}
          withBorder
          withCloseButton={!!failure}
          closeButtonProps={{ "aria-label": "Dismiss" }}
          onClose={() => dismiss(id)}
        >
          <span className="prose">{message}</span>
        </Notification>
      ))}
    </div>
  );
}

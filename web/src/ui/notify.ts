import { notifications } from "@mantine/notifications";
import { messageOf } from "../api/errors";

const closeButtonProps = { "aria-label": "Dismiss" };

export function notifyDone(message: string) {
  notifications.show({ message, role: "status", withBorder: true, closeButtonProps });
}

export function notifyFailure(error: unknown, title?: string) {
  notifications.show({ title, message: messageOf(error), color: "red", autoClose: 10_000, withBorder: true, closeButtonProps });
}

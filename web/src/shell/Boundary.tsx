import { Button } from "@mantine/core";
import { IconAlertTriangle } from "@tabler/icons-react";
import { Component, type ReactNode } from "react";
import { Empty } from "../ui/states";

/** Keeps the navigation alive when a page cannot be loaded or drawn. */
export class Boundary extends Component<{ children: ReactNode }, { broken: boolean }> {
  override state = { broken: false };

  static getDerivedStateFromError() {
    return { broken: true };
  }

  override render() {
    if (!this.state.broken) return this.props.children;
    const reload = (
      <Button
        onClick={() => {
          location.reload();
        }}
      >
        Reload
      </Button>
    );
    return (
      <Empty icon={IconAlertTriangle} color="red" title="This page could not be shown" action={reload}>
        You may be offline, or Routeslip may have been updated. Reload to go on.
      </Empty>
    );
  }
}

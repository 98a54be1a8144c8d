import { Menu } from "@mantine/core";
import { IconLogout, IconSelector, IconUsers } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useState } from "react";
import { notifyFailure } from "../ui/notify";
import { Initials } from "../ui/Person";
import { changeUser, sessionQuery, useMe } from "./session";
import classes from "./signin.module.css";

const SwitchDialog = lazy(() => import("./SwitchDialog"));

/** It stands at the foot of the sidebar, and on a phone in the menu "More". */
export function UserMenu() {
  const me = useMe();
  const users = useQuery({ ...sessionQuery, refetchOnMount: false }).data?.users ?? [];
  const [switching, setSwitching] = useState(false);
  return (
    <>
      <Menu position="top-start" width="target">
        <Menu.Target>
          <button type="button" className={classes.user} aria-label={`Account: ${me.name}`}>
            <Initials name={me.name} size={28} />
            <span className={classes.name}>{me.name}</span>
            <IconSelector size={16} aria-hidden />
          </button>
        </Menu.Target>
        <Menu.Dropdown>
          {users.length > 0 && (
            <Menu.Item leftSection={<IconUsers size={16} aria-hidden />} onClick={() => setSwitching(true)}>
              Switch user
            </Menu.Item>
          )}
          <Menu.Item
            leftSection={<IconLogout size={16} aria-hidden />}
            onClick={() =>
              void changeUser("/auth/logout", {}, "/signin").catch((error: unknown) => notifyFailure(error, "You are still signed in"))
            }
          >
            Sign out
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <Suspense>{switching && <SwitchDialog users={users} onClose={() => setSwitching(false)} />}</Suspense>
    </>
  );
}

import { useQuery } from "@tanstack/react-query";
import { Link, useLocation } from "wouter";
import { useProcesses } from "../api/processes";
import { sessionQuery, useMe } from "../signin/session";
import { Page } from "../ui/Page";
import { Forbidden, Loaded, NotFound } from "../ui/states";
import { Audit } from "./Audit";
import { DeadLetters } from "./DeadLetters";
import { Deployments } from "./Deployments";
import { Directory } from "./Directory";
import { Failed } from "./Failed";
import { Keys } from "./Keys";
import { Mail } from "./Mail";
import classes from "./ops.module.css";
import { Schedules } from "./Schedules";
import { Settings } from "./Settings";

const failed = { href: "/ops", label: "Failed", View: Failed };
const administration = [
  { href: "/ops/dead-letters", label: "Dead letters", View: DeadLetters },
  { href: "/ops/schedules", label: "Schedules", View: Schedules },
  { href: "/ops/deployments", label: "Deployments", View: Deployments },
  { href: "/ops/directory", label: "Directory", View: Directory },
  { href: "/ops/keys", label: "Keys", View: Keys },
  { href: "/ops/settings", label: "Settings", View: Settings },
  { href: "/ops/audit", label: "Audit", View: Audit },
];
const mail = { href: "/ops/mail", label: "Mail", View: Mail };

const reveal = (tab: HTMLElement | null) => tab?.scrollIntoView({ block: "nearest", inline: "center" });

export default function OpsPage() {
  const path = useLocation()[0].replace(/\/$/, "");
  const { admin } = useMe();
  const parts = [failed, ...administration, ...(useQuery(sessionQuery).data?.dev ? [mail] : [])];
  const part = parts.find(({ href }) => href === path);
  return (
    <Page title="Operations">
      {admin && (
        <nav aria-label="Operations" className={classes.tabs}>
          {parts.map(({ href, label }) => (
            <Link key={href} href={href} aria-current={href === path ? "page" : undefined} ref={href === path ? reveal : undefined}>
              {label}
            </Link>
          ))}
        </nav>
      )}
      <Loaded query={useProcesses()}>
        {(processes) => {
          if (!part) return <NotFound what="page" />;
          if (admin || (part === failed && processes.some((process) => process.canManage))) return <part.View />;
          return <Forbidden>It is for administrators{part === failed && ", and for those who manage a process"}.</Forbidden>;
        }}
      </Loaded>
    </Page>
  );
}

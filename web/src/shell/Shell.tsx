import { ActionIcon, useComputedColorScheme, useMantineColorScheme } from "@mantine/core";
import {
  type Icon,
  IconChartBar,
  IconCirclePlus,
  IconCode,
  IconInbox,
  IconMenu2,
  IconMoon,
  IconRoute,
  IconSend,
  IconSettings,
  IconSun,
  IconTool,
  IconWifiOff,
  IconX,
} from "@tabler/icons-react";
import { type ReactNode, Suspense, useState } from "react";
import { Link, useLocation } from "wouter";
import { useDropped } from "../api/live";
import { useProcesses } from "../api/processes";
import { useMe } from "../signin/session";
import { UserMenu } from "../signin/UserMenu";
import { Loading } from "../ui/states";
import { Boundary } from "./Boundary";
import classes from "./Shell.module.css";

interface Place {
  href: string;
  label: string;
  icon: Icon;
  /** The paths that belong to it. */
  within: RegExp;
}

const daily: Place[] = [
  { href: "/", label: "Inbox", icon: IconInbox, within: /^\/($|tasks)/ },
  { href: "/start", label: "New request", icon: IconCirclePlus, within: /^\/start/ },
  { href: "/requests", label: "My requests", icon: IconSend, within: /^\/(requests|instances)/ },
];
const overview: Place[] = [
  { href: "/processes", label: "Processes", icon: IconRoute, within: /^\/processes/ },
  { href: "/reports", label: "Reports", icon: IconChartBar, within: /^\/reports/ },
];
const operations: Place = { href: "/ops", label: "Operations", icon: IconTool, within: /^\/ops/ };
const tools: Place[] = [
  { href: "/graphiql", label: "API explorer", icon: IconCode, within: /^\/graphiql/ },
  { href: "/settings", label: "Settings", icon: IconSettings, within: /^\/settings/ },
];

export function Shell({ children }: { children: ReactNode }) {
  const [path] = useLocation();
  const [menuOpen, setMenuOpen] = useState(false);
  const manages = useProcesses().data?.some((process) => process.canManage);
  const operates = useMe().admin || manages;
  const links = (places: Place[]) =>
    places.map(({ href, label, icon: PlaceIcon, within }) => (
      <Link
        key={href}
        href={href}
        className={classes.link}
        aria-current={within.test(path) ? "page" : undefined}
        onClick={() => {
          setMenuOpen(false);
        }}
      >
        <PlaceIcon size={19} stroke={1.7} aria-hidden />
        {label}
      </Link>
    ));

  return (
    <div className={classes.shell}>
      <a href="#content" className={classes.skip}>
        Skip to the content
      </a>
      <header className={classes.sidebar} data-open={menuOpen || undefined}>
        <div className={classes.brand}>
          <img src="/favicon.svg" alt="" width={26} height={26} />
          <span>Routeslip</span>
          <SchemeSwitch />
        </div>
        <nav aria-label="Main" className={classes.places}>
          <div className={classes.daily}>{links(daily)}</div>
          <div>{links(overview)}</div>
          <div>{links(operates ? [operations, ...tools] : tools)}</div>
        </nav>
        <div className={classes.user}>
          <UserMenu />
        </div>
      </header>
      <main id="content" className={classes.content}>
        <Dropped />
        <Boundary key={path.split("/")[1]}>
          <Suspense fallback={<Loading />}>{children}</Suspense>
        </Boundary>
      </main>
      <nav aria-label="Tabs" className={classes.tabs}>
        {links(daily)}
        <button
          type="button"
          className={classes.link}
          aria-expanded={menuOpen}
          onClick={() => {
            setMenuOpen(!menuOpen);
          }}
        >
          {menuOpen ? <IconX size={19} aria-hidden /> : <IconMenu2 size={19} stroke={1.7} aria-hidden />}
          More
        </button>
      </nav>
    </div>
  );
}

function SchemeSwitch() {
  const { toggleColorScheme } = useMantineColorScheme();
  const dark = useComputedColorScheme() === "dark";
  const label = dark ? "Use the light theme" : "Use the dark theme";
  return (
    <ActionIcon variant="subtle" color="gray" aria-label={label} title={label} onClick={toggleColorScheme}>
      {dark ? <IconSun size={17} /> : <IconMoon size={17} />}
    </ActionIcon>
  );
}

function Dropped() {
  return (
    useDropped() && (
      <div role="status" className={classes.dropped}>
        <IconWifiOff size={16} aria-hidden />
        You are offline. Check your connection; this page catches up by itself.
      </div>
    )
  );
}

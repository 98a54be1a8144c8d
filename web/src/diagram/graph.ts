import { graphql } from "../gql";
import type { DiagramFragment } from "../gql/graphql";
import { humanize, labelOf } from "../locale/words";

graphql(`
  fragment Diagram on RouteslipDiagram {
    steps {
      name
      label
      description
      destinations
      human
      events
      several
      serial
      join
      splitAll
      visits
      standing
    }
    lines {
      kind
      from
      to
      taken
      conditions {
        outcome
        label
        conditional
        when
      }
    }
  }
`);

export type Graph = DiagramFragment;
export type Step = Graph["steps"][number];
export type Line = Graph["lines"][number];

export const isEnding = (to: string) => to === "end" || to === "stop";

const knownDestinations: Record<string, string> = { "originator.id": "Requester", "originator.manager": "Requester's manager" };

function destinationText(source: string): string {
  const rule = /^\$\{\s*([^}]*?)\s*\}$/.exec(source)?.[1];
  if (rule) return knownDestinations[rule] ?? (/^data\.\w+$/.test(rule) ? humanize(rule.slice("data.".length)) : ruleText(rule));
  const name = source.replace(/^title:/, "").replace(/^group:(.*)/, (_, group: string) => group.replace(/[-_]/g, " "));
  return name.charAt(0).toUpperCase() + name.slice(1);
}

const eventWords: Record<string, string> = {
  set: "Sets data",
  email: "Sends mail",
  script: "Runs a script",
  http: "Calls a service",
  wait: "Waits",
};

/** Who does a step or, if nobody, what it does. */
export function doerText(step: Step): string {
  if (step.human) return step.destinations.map(destinationText).join(step.serial ? ", then " : ", ") || "Chosen by a rule";
  const words = new Set(step.events.map((event) => eventWords[event] ?? humanize(event)));
  return [...words].join(", ") || (step.join ? "Waits for the branches" : "Automatic");
}

const ruleText = (rule: string) => rule.replace(/\b(data|settings)\./g, "").replace(/\s+/g, " ");

/** When a line is taken. `step` is where it begins. */
export function lineText(line: Line, step: Step | undefined, all: Line[]): string {
  if (line.kind === "ESCALATION") return "When late";
  if (line.kind === "ERROR") return "On error";
  const texts = line.conditions.map(({ outcome, label, conditional, when }) =>
    [outcome && labelOf({ name: outcome, label }), conditional && `if ${when ? ruleText(when) : "a rule holds"}`]
      .filter(Boolean)
      .join(", "),
  );
  if (!texts.includes("")) return texts.join(" or ");
  const asks = (other: Line) => other.from === line.from && other.conditions.some(({ outcome, conditional }) => outcome || conditional);
  return !step?.splitAll && all.some((other) => other !== line && asks(other)) ? "Otherwise" : "";
}

const standingWords = { ACTIVE: "Current step", WAITING: "Waiting", FAILED: "Failed" };

/** What has come of a step in an instance. */
export function progressText({ standing, visits }: Step): string {
  if (standing) return standingWords[standing];
  return visits > 1 ? `Visited ${visits} times` : visits === 1 ? "Visited" : "Not reached";
}

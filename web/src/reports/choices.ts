import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import type { Field, Process } from "../api/processes";
import { graphql } from "../gql";
import type { ReportTypeFragment } from "../gql/graphql";
import { humanize, labelOf } from "../locale/words";

graphql(`
  fragment ReportType on __Type {
    fields {
      name
      type {
        kind
        name
      }
    }
  }
`);

const ReportTypes = graphql(`
  query ReportTypes($key: String!, $sum: String!) {
    key: __type(name: $key) {
      ...ReportType
    }
    sum: __type(name: $sum) {
      ...ReportType
    }
  }
`);

const builtIns: Record<string, string> = {
  _state: "State of the request",
  _originator: "Requester",
  _startedAt: "Started",
  _finishedAt: "Finished",
  _version: "Version",
};

/** A report's key or total as a field, unless the caller may not see it. `order_city` is a member of the field or association `order`. */
function fieldOf(process: Process, { name, type }: NonNullable<ReportTypeFragment["fields"]>[number]): Field[] {
  const [, dated, unit] = /^(.+)_(DAY|WEEK|MONTH|YEAR)$/.exec(type.name === "Date" ? name : "") ?? [];
  const base = dated ?? name;
  const own = process.fields.find((field) => field.name === base);
  const owner = own ?? process.fields.find((field) => [field.name, field.references?.as].some((via) => via && base.startsWith(`${via}_`)));
  const column = owner?.references?.columns.find((one) => base === `${owner.references?.as}_${one.name}`);
  // To the microsecond, every row would be a group of its own.
  if (type.name === "DateTime" || column?.visible === false || !(owner ? owner.visible : Object.hasOwn(builtIns, base))) return [];
  const label = own ? labelOf(own) : owner ? humanize(base) : builtIns[base];
  return [
    {
      name,
      list: false,
      type: type.kind === "ENUM" ? "Enum" : (type.name ?? ""),
      label: unit ? `${label}, by ${unit.toLowerCase()}` : label,
    },
  ];
}

/** What a process's report can group by, and what it can total. The schema knows best, since it follows objects and associations. */
export const useChoices = (process: Process) =>
  useQuery({
    ...api.query(ReportTypes, { key: `${process.name}ReportKey`, sum: `${process.name}ReportSum` }),
    select: ({ key, sum }) => {
      const [keys = [], amounts = []] = [key, sum].map((type) => type?.fields?.flatMap((member) => fieldOf(process, member)));
      return { keys: keys.toSorted((a, b) => Number(a.name.startsWith("_")) - Number(b.name.startsWith("_"))), amounts };
    },
  });

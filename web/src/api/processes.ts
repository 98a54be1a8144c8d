import { useQuery } from "@tanstack/react-query";
import { graphql } from "../gql";
import type { FieldFactsFragment, ProcessesQuery } from "../gql/graphql";
import { api } from "./client";

graphql(`
  fragment FieldFacts on RouteslipField {
    name
    label
    description
    type
    list
    required
    indexed
    onDemand
    visible
    default
    min
    max
    pattern
    values
    computed
    references {
      object
      as
      key
      listed
      columns {
        name
        label
        type
        list
        visible
      }
    }
  }
`);

graphql(`
  fragment Field on RouteslipField {
    ...FieldFacts
    fields {
      ...FieldFacts
      fields {
        ...FieldFacts
      }
    }
  }
`);

const Processes = graphql(`
  query Processes {
    processes {
      name
      label
      version
      description
      canStart
      canManage
      objects {
        process
        clientEvents
        reporting
      }
      fields {
        ...Field
      }
      activities {
        name
        label
        clientEvents {
          name
          label
          actions {
            name
            label
            require
          }
        }
      }
    }
  }
`);

/** A datafield. An Object has its fields to a depth of three, and below that none. */
export type Field = Pick<FieldFactsFragment, "name" | "type" | "list"> & Partial<FieldFactsFragment> & { fields?: Field[] | null };

export type Process = ProcessesQuery["processes"][number];

/** The newest version of every process. */
export const useProcesses = () =>
  useQuery({ queryKey: ["processes"], queryFn: async () => (await api.request(Processes)).processes, staleTime: 30_000 });

/** How the names of a process's or a table's queries begin. */
export const rootOf = (name: string) => name.charAt(0).toLowerCase() + name.slice(1);

export const clientEventOf = (process: Process | undefined, name: string) =>
  process?.activities.flatMap((activity) => activity.clientEvents).find((event) => event.name === name);

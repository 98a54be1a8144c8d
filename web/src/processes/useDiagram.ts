import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { graphql } from "../gql";

const ProcessDiagram = graphql(`
  query ProcessDiagram($process: String!) {
    processes(name: $process) {
      diagram {
        ...Diagram
      }
    }
  }
`);

/** The diagram of a process's newest version, or null if there is no such process. */
export const useDiagram = (process: string) =>
  useQuery({ ...api.query(ProcessDiagram, { process }), select: ({ processes }) => processes[0]?.diagram ?? null });

import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api } from "../api/client";
import { useSubscription } from "../api/live";
import { graphql } from "../gql";
import type { TaskQuery } from "../gql/graphql";
import { WorklistChanges } from "../inbox/worklist";

const TaskDocument = graphql(`
  query Task($task: ID!) {
    worklist(first: 0) {
      eventCursor
    }
    task(id: $task) {
      id
      _folio
      _process
      _status
      _owner {
        id
        name
      }
      _instructions
      _url(platform: "WEB")
      _createdAt
      _dueAt
      _draft
      _instance {
        id
        _state
        _originator {
          name
        }
      }
    }
    routeslipForm(task: $task) {
      ...Form
      operations
      sendBackTo {
        name
        label
      }
      clientEvent {
        name
        label
        description
        edit
        actions {
          name
          label
          require
        }
      }
    }
  }
`);

export type Task = NonNullable<TaskQuery["task"]>;
export type TaskForm = NonNullable<TaskQuery["routeslipForm"]>;

export interface Work {
  task: Task;
  form: TaskForm;
}

export const workIn = (data: TaskQuery | undefined): Work | undefined =>
  data?.task && data.routeslipForm ? { task: data.task, form: data.routeslipForm } : undefined;

/** A task with its form, read again whenever it changes on the user's worklist. */
export function useTask(id: string) {
  const query = useQuery({ ...api.query(TaskDocument, { task: id }, { exact: true }), gcTime: 0 });
  const [after, setAfter] = useState<string>();
  if (!after && query.data) setAfter(query.data.worklist.eventCursor);
  const refresh = () => void query.refetch();
  useSubscription(WorklistChanges, after ? { after } : null, {
    onGap: refresh,
    onData: ({ worklistChanges: { taskId } }) => {
      if (!taskId || taskId === id) refresh();
    },
  });
  return query;
}

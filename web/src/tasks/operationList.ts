import { api } from "../api/client";
import { graphql } from "../gql";
import type { RouteslipTaskOperation } from "../gql/graphql";
import { Wake } from "./actions";

const Open = graphql(`
  mutation OpenTask($id: ID!) {
    taskOpen(id: $id) {
      id
    }
  }
`);
const Release = graphql(`
  mutation ReleaseTask($id: ID!) {
    taskRelease(id: $id) {
      id
    }
  }
`);
const Sleep = graphql(`
  mutation SleepTask($id: ID!, $at: DateTime) {
    taskSleep(id: $id, until: $at) {
      id
    }
  }
`);
const SetDue = graphql(`
  mutation SetTaskDue($id: ID!, $at: DateTime) {
    taskSetDue(id: $id, at: $at) {
      id
    }
  }
`);
const Redirect = graphql(`
  mutation RedirectTask($id: ID!, $to: String!, $comment: String) {
    taskRedirect(id: $id, to: $to, comment: $comment) {
      id
    }
  }
`);
const Delegate = graphql(`
  mutation DelegateTask($id: ID!, $to: String!, $comment: String) {
    taskDelegate(id: $id, to: $to, comment: $comment) {
      id
    }
  }
`);
const AddApprover = graphql(`
  mutation AddTaskApprover($id: ID!, $to: String!) {
    taskAddApprover(id: $id, user: $to) {
      id
    }
  }
`);
const SendBack = graphql(`
  mutation SendTaskBack($id: ID!, $to: String, $comment: String) {
    taskSendBack(id: $id, activity: $to, comment: $comment) {
      id
    }
  }
`);

export interface Answers {
  id: string;
  to: string;
  at: string | null;
  comment: string;
}

export interface Operation {
  label: string;
  /** What its dialog says and asks. One with none runs at once. */
  dialog?: { says: string; asks: "principal" | "user" | "activity" | "moment"; field: string; comment?: boolean };
  run: (answers: Answers) => Promise<unknown>;
  done: string;
  /** Whether the task is off the user's inbox afterwards. */
  leaves?: boolean;
}

export const operations: Partial<Record<RouteslipTaskOperation, Operation>> = {
  OPEN: { label: "Take", run: ({ id }) => api.request(Open, { id }), done: "The task is yours, and off your colleagues' inboxes." },
  RELEASE: { label: "Release", run: ({ id }) => api.request(Release, { id }), done: "The task is available again." },
  WAKE: { label: "Wake", run: ({ id }) => api.request(Wake, { id }), done: "The task is back in the inbox." },
  SLEEP: {
    label: "Snooze",
    dialog: {
      says: "The task leaves your inbox until then or, with no time, until you wake it. Its deadline runs on.",
      asks: "moment",
      field: "Until",
    },
    run: ({ id, at }) => api.request(Sleep, { id, at }),
    done: "The task is snoozed.",
    leaves: true,
  },
  REDIRECT: {
    label: "Hand over",
    dialog: { says: "They get the task instead of those who have it now.", asks: "principal", field: "To", comment: true },
    run: ({ id, to, comment }) => api.request(Redirect, { id, to, comment }),
    done: "The task is handed over.",
    leaves: true,
  },
  DELEGATE: {
    label: "Share",
    dialog: { says: "They get the task too, and whoever is first does it.", asks: "principal", field: "With", comment: true },
    run: ({ id, to, comment }) => api.request(Delegate, { id, to, comment }),
    done: "The task is shared.",
  },
  ADD_APPROVER: {
    label: "Add an approver",
    dialog: { says: "They get a say of their own in this step.", asks: "user", field: "Person" },
    run: ({ id, to }) => api.request(AddApprover, { id, to }),
    done: "The approver is added.",
  },
  SEND_BACK: {
    label: "Send back",
    dialog: { says: "The request returns to an earlier step, and goes on from there.", asks: "activity", field: "To", comment: true },
    run: ({ id, to, comment }) => api.request(SendBack, { id, to, comment }),
    done: "The request is sent back.",
    leaves: true,
  },
  SET_DUE: {
    label: "Move the deadline",
    dialog: { says: "With no time, the task has no deadline.", asks: "moment", field: "Due" },
    run: ({ id, at }) => api.request(SetDue, { id, at }),
    done: "The deadline is moved.",
  },
};

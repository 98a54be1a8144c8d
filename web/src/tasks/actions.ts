import { graphql } from "../gql";

export const Act = graphql(`
  mutation Act($id: ID!, $action: String!, $data: JSON, $comment: String, $revision: Int) {
    taskAct(id: $id, action: $action, data: $data, comment: $comment, revision: $revision) {
      id
    }
  }
`);

export const Wake = graphql(`
  mutation Wake($id: ID!) {
    taskWake(id: $id) {
      id
    }
  }
`);

let inboxSearch = "";

/** The inbox as the user left it. */
export const inboxHref = () => `/${inboxSearch}`;

export function rememberInbox(search: string) {
  inboxSearch = search && `?${search}`;
}

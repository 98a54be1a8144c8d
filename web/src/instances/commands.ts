import { useMutation } from "@tanstack/react-query";
import { api, type Document } from "../api/client";
import { graphql } from "../gql";
import { notifyDone } from "../ui/notify";

export const Recall = graphql(`
  mutation Recall($id: ID!, $comment: String) {
    instanceRecall(id: $id, comment: $comment) {
      id
    }
  }
`);

export const Cancel = graphql(`
  mutation Cancel($id: ID!, $comment: String) {
    instanceCancel(id: $id, comment: $comment) {
      id
    }
  }
`);

export const Suspend = graphql(`
  mutation Suspend($id: ID!) {
    instanceSuspend(id: $id) {
      id
    }
  }
`);

export const Resume = graphql(`
  mutation Resume($id: ID!) {
    instanceResume(id: $id) {
      id
    }
  }
`);

export const Retry = graphql(`
  mutation RetryInstance($id: ID!) {
    instanceRetry(id: $id) {
      _state
    }
  }
`);

export const GoTo = graphql(`
  mutation GoTo($id: ID!, $activity: String!, $comment: String) {
    instanceGoTo(id: $id, activity: $activity, comment: $comment) {
      id
    }
  }
`);

/** A command on an instance. What is shown is read again also after a refusal, which may mean that it was out of date. */
export function useCommand<Result, Vars>(document: Document<Result, Vars>, done?: string) {
  return useMutation({
    mutationFn: (variables: Vars) => api.request(document, variables),
    onSuccess: () => done && notifyDone(done),
    onSettled: () => void api.refresh(),
  });
}

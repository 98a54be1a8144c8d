import { graphql } from "../gql";
import type { FormFragment } from "../gql/graphql";

graphql(`
  fragment Form on RouteslipForm {
    process
    revision
    fields {
      name
      value
      deferred
      editable
      hidden
      required
      definition {
        ...Field
      }
    }
  }
`);

/** A form before anything is typed. */
export type BlankForm = FormFragment;

/** Whose form it is. */
export type Target = { process: string } | { task: string } | { instance: string };

export const FormOf = graphql(`
  query FormOf($process: String, $instance: ID) {
    routeslipForm(process: $process, instance: $instance) {
      ...Form
    }
  }
`);

export const Preview = graphql(`
  query Preview($process: String, $task: ID, $instance: ID, $data: JSON, $action: String) {
    routeslipForm(process: $process, task: $task, instance: $instance, data: $data, action: $action) {
      fields {
        name
        derived
        deferred
        hidden
        required
      }
      problems {
        field
        message
      }
    }
  }
`);

import { graphql } from "../gql-admin";

export const AllDeployments = graphql(`
  query AllDeployments($first: Int!, $after: ID) {
    rows: deployments(first: $first, after: $after) {
      id
      project
      at
      actor
      changes
      schemaChanges
    }
  }
`);

export const AuditEntries = graphql(`
  query Audit($first: Int!, $after: ID, $actor: ID, $subject: String) {
    rows: audit(actor: $actor, subject: $subject, first: $first, after: $after) {
      id
      at
      actor
      key
      action
      subject
      change
    }
  }
`);

export const AllSettings = graphql(`
  query AllSettings {
    settings {
      name
      json
      fileJson
    }
  }
`);

export const SetSetting = graphql(`
  mutation SetSetting($name: String!, $value: JSON!) {
    settingSet(name: $name, value: $value) {
      name
    }
  }
`);

export const CaughtMail = graphql(`
  query CaughtMail {
    mail {
      at
      to
      subject
      body
    }
  }
`);

import { graphql } from "../gql-admin";

export const Settings = graphql(`
  query Settings {
    settings {
      name
      value
    }
  }
`);

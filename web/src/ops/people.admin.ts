import { graphql } from "../gql-admin";

export const Users = graphql(`
  query Users($first: Int!, $after: ID, $search: String) {
    rows: users(search: $search, first: $first, after: $after) {
      id
      name
      email
      title
      manager
      groups
      admin
      disabled
    }
  }
`);

export const UserExists = graphql(`
  query UserExists($id: ID!) {
    user(id: $id) {
      id
    }
  }
`);

export const SetUser = graphql(`
  mutation SetUser($id: ID!, $input: UserInput!) {
    userSet(id: $id, input: $input) {
      id
    }
  }
`);

export const Identities = graphql(`
  query Identities($user: ID!) {
    oidcIssuer
    identities(user: $user) {
      issuer
      subject
      issuedAt
    }
  }
`);

export const LinkIdentity = graphql(`
  mutation LinkIdentity($issuer: String!, $subject: String!, $user: ID!) {
    identityLink(issuer: $issuer, subject: $subject, user: $user)
  }
`);

export const UnlinkIdentity = graphql(`
  mutation UnlinkIdentity($issuer: String!, $subject: String!) {
    identityUnlink(issuer: $issuer, subject: $subject)
  }
`);

export const AllKeys = graphql(`
  query AllKeys($first: Int!, $after: ID, $user: ID) {
    rows: keys(user: $user, first: $first, after: $after) {
      id
      user
      label
      scopes
      createdAt
      expiresAt
      revokedAt
    }
  }
`);

export const CreateKey = graphql(`
  mutation CreateKey($user: ID!, $label: String!, $scopes: [Scope!], $expiresAt: DateTime) {
    keyCreate(user: $user, label: $label, scopes: $scopes, expiresAt: $expiresAt) {
      token
    }
  }
`);

export const RevokeKey = graphql(`
  mutation RevokeKey($id: ID!) {
    keyRevoke(id: $id) {
      id
    }
  }
`);

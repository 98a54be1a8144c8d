import { graphql } from "../gql-admin";

export const Policies = graphql(`
  query Policies {
    policies {
      name
      description
      event
      about
      waiting
      deadLetters
    }
  }
`);

export const Letters = graphql(`
  query Letters($first: Int!, $after: ID, $policy: String) {
    rows: deadLetters(policy: $policy, first: $first, after: $after) {
      id
      policy
      error
      step
      attempts
      event {
        name
        at
        instance
        data
      }
    }
  }
`);

export const RetryLetter = graphql(`
  mutation RetryLetter($id: ID!) {
    deadLetterRetry(id: $id)
  }
`);

export const DropLetter = graphql(`
  mutation DropLetter($id: ID!) {
    deadLetterDrop(id: $id)
  }
`);

export const AllSchedules = graphql(`
  query AllSchedules {
    schedules {
      name
      description
      at
      cron
      rrule
      timezone
      paused
      nextRuns(first: 3)
      lastRun
      runs
    }
  }
`);

export const Pause = graphql(`
  mutation Pause($name: String!) {
    schedulePause(name: $name) {
      name
    }
  }
`);

export const Resume = graphql(`
  mutation Resume($name: String!) {
    scheduleResume(name: $name) {
      name
    }
  }
`);

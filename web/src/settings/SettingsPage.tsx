import { useQuery } from "@tanstack/react-query";
import { api } from "../api/client";
import { graphql } from "../gql";
import { humanize } from "../locale/words";
import { Page, Section } from "../ui/Page";
import { Person } from "../ui/Person";
import { Loaded } from "../ui/states";
import { Fact, Facts } from "../values/Value";
import { Notifications } from "./Notifications";
import { OutOfOffice } from "./OutOfOffice";

const Profile = graphql(`
  query Profile {
    me {
      id
      name
      email
      title
      groups
      manager {
        name
      }
      outOfOffice {
        ...Absence
      }
    }
  }
`);

export default function SettingsPage() {
  const query = useQuery(api.query(Profile));
  return (
    <Page title="Settings" size="narrow">
      <Loaded query={query}>
        {({ me }) => (
          <>
            <OutOfOffice absence={me.outOfOffice ?? null} />
            <Notifications user={me.id} email={me.email ?? null} />
            <Section title="Your details">
              <Facts>
                <Fact label="Name">{me.name}</Fact>
                <Fact label="E-mail">{me.email ?? "–"}</Fact>
                <Fact label="Job title">{me.title ?? "–"}</Fact>
                <Fact label="Manager">{me.manager ? <Person name={me.manager.name} /> : "–"}</Fact>
                <Fact label="Groups">{me.groups.map(humanize).join(", ") || "–"}</Fact>
              </Facts>
            </Section>
          </>
        )}
      </Loaded>
    </Page>
  );
}

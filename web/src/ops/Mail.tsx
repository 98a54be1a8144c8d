import { Anchor } from "@mantine/core";
import { IconMail } from "@tabler/icons-react";
import { useQuery } from "@tanstack/react-query";
import { adminApi } from "../api/client";
import { Moment } from "../ui/Moment";
import { Section } from "../ui/Page";
import { Empty, Loaded } from "../ui/states";
import { webUrl } from "../ui/url";
import { Item } from "./lists";
import { CaughtMail } from "./node.admin";
import classes from "./ops.module.css";

export function Mail() {
  return (
    <Section title="Caught mail">
      <Loaded query={useQuery({ ...adminApi.query(CaughtMail), refetchInterval: 3000 })}>
        {({ mail }) =>
          mail.length === 0 ? (
            <Empty icon={IconMail} title="No mail yet">
              Unless it has a mail server, routeslip dev sends no mail and keeps it here. Start a request that notifies someone.
            </Empty>
          ) : (
            mail.map(({ at, to, subject, body }, i) => (
              <Item
                key={`${at} ${to.join()}`}
                title={subject}
                note={
                  <>
                    To {to.join(", ")} · <Moment at={at} />
                  </>
                }
                opened={i === 0}
              >
                <pre className={classes.code}>{withLinks(body)}</pre>
              </Item>
            ))
          )
        }
      </Loaded>
    </Section>
  );
}

const withLinks = (text: string) =>
  text.split(/(https?:\/\/\S+)/).map((part, i) =>
    i % 2 === 1 && webUrl(part) ? (
      <Anchor key={i} href={part} target="_blank" rel="noreferrer" inherit underline="always">
        {part}
      </Anchor>
    ) : (
      part
    ),
  );

import { Checkbox, TagsInput, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { adminApi } from "../api/client";
import { ApiError } from "../api/errors";
import type { UsersQuery } from "../gql-admin/graphql";
import { useMe } from "../signin/session";
import { PrincipalPicker } from "../ui/PrincipalPicker";
import { ChangeDialog } from "./actions";
import { Identities, LinkIdentity, SetUser, UnlinkIdentity, UserExists } from "./people.admin";

export type User = UsersQuery["rows"][number];

export const nobody: User = { id: "", name: null, email: null, title: null, manager: null, groups: [], admin: false, disabled: false };

/** The subjects at the OIDC provider that sign in as a user, which `save` stores. */
function useSubjects(user: User) {
  const { data } = useQuery({ ...adminApi.query(Identities, { user: user.id || "?" }), gcTime: 0 });
  const issuer = data?.oidcIssuer;
  const linked = data?.identities.filter((one) => one.issuer === issuer).map(({ subject }) => subject) ?? [];
  const [subjects = linked, setSubjects] = useState<string[]>();
  async function save(id: string) {
    if (!issuer) return;
    for (const subject of subjects) if (!linked.includes(subject)) await adminApi.request(LinkIdentity, { issuer, subject, user: id });
    for (const subject of linked) if (!subjects.includes(subject)) await adminApi.request(UnlinkIdentity, { issuer, subject });
  }
  return { issuer, subjects, setSubjects, save };
}

export function UserDialog({ user, onClose }: { user: User; onClose: () => void }) {
  // Only what was edited is sent, so that someone else's change to the rest stands.
  const [edits, setEdits] = useState<Partial<User>>({});
  const [exists, setExists] = useState(user !== nobody);
  const shown = { ...user, ...edits };
  const edit = (more: Partial<User>) => setEdits({ ...edits, ...more });
  const links = useSubjects(user);
  const myself = useMe().id === user.id;

  async function save() {
    const { id = user.id, ...input } = edits;
    if (!exists && (await adminApi.request(UserExists, { id })).user) {
      throw new ApiError("CONFLICT", "there is already a user of this name", "id");
    }
    await adminApi.request(SetUser, { id, input });
    setExists(true);
    await links.save(id);
  }

  return (
    <ChangeDialog
      title={user === nobody ? "Add a user" : `Edit ${user.name ?? user.id}`}
      confirm="Save"
      fields={["id", "name", "email", "title", "manager", "groups", "subject"]}
      run={save}
      done="Saved."
      onClose={onClose}
    >
      {(errorAt) => {
        const text = (field: "name" | "email" | "title", label: string) => (
          <TextInput
            label={label}
            value={shown[field] ?? ""}
            error={errorAt(field)}
            onChange={(event) => edit({ [field]: event.target.value || null })}
          />
        );
        return (
          <>
            {!exists && (
              <TextInput
                label="User name"
                description="Definitions name the user by it. It cannot be changed."
                required
                data-autofocus
                value={shown.id}
                error={errorAt("id")}
                onChange={(event) => edit({ id: event.target.value })}
              />
            )}
            {text("name", "Full name")}
            {text("email", "E-mail address")}
            {text("title", "Job title")}
            <PrincipalPicker
              label="Manager"
              value={shown.manager ?? null}
              error={errorAt("manager")}
              onChange={(manager) => edit({ manager })}
            />
            <TagsInput
              label="Groups"
              description="Press Enter after each."
              splitChars={[]}
              value={shown.groups}
              error={errorAt("groups")}
              onChange={(groups) => edit({ groups })}
            />
            {links.issuer && (
              <TagsInput
                label="Single sign-on subjects"
                description={`Whoever has one of these as their sub at ${links.issuer} signs in as this user.`}
                splitChars={[]}
                value={links.subjects}
                error={errorAt("subject")}
                onChange={links.setSubjects}
              />
            )}
            {!myself && (
              <>
                <Checkbox
                  label="Administrator"
                  description="Sees and manages everything."
                  checked={shown.admin}
                  onChange={(event) => edit({ admin: event.target.checked })}
                />
                <Checkbox
                  label="Disabled"
                  description="Signs the user out, and revokes their keys for good."
                  checked={shown.disabled}
                  onChange={(event) => edit({ disabled: event.target.checked })}
                />
              </>
            )}
          </>
        );
      }}
    </ChangeDialog>
  );
}

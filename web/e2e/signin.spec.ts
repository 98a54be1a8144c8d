import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";

import type { Page } from "@playwright/test";
import Provider from "oidc-provider";

import { expect, expectAccessible, test } from "./harness";
import { Client } from "./harness/node";

const servers: Server[] = [];

async function listen(): Promise<{ server: Server; url: string }> {
  const server = createServer().listen(0, "127.0.0.1");
  servers.push(server);
  await once(server, "listening");
  return { server, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test.afterEach(() => {
  for (const server of servers.splice(0)) server.close().closeAllConnections();
});

const account = (page: Page, name: string) => page.getByRole("button", { name: `Account: ${name}` });

test("a key signs in, returns to the page that was asked for, and signs out", async ({ open, node, guard }) => {
  guard.expectError(/401/);
  const page = await open(null, "/requests?a=b");
  await page.getByLabel("API key").fill("rsk_wrong");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("unknown or revoked");
  await expectAccessible(page);
  const { key } = await node.as("alice");
  await page.getByLabel("API key").fill(key);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/requests?a=b");
  expect(await page.evaluate(() => document.cookie)).toBe("");

  await account(page, "Alice Example").click();
  await expect(page.getByRole("menuitem")).toHaveText(["Sign out"]);
  await page.getByRole("menuitem").click();
  await expect(page).toHaveURL("/signin");

  await page.goto("/signin?problem=constructor&next=//elsewhere.invalid/");
  await page.getByLabel("API key").fill(key);
  await expect(page.getByRole("alert")).toHaveCount(0);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL("/");
});

test("a page on another port of the host cannot use the cookie", async ({ open, node, guard }) => {
  const { server, url } = await listen();
  server.on("request", (_, response) => response.setHeader("Content-Type", "text/html").end("<title>Neighbour</title>"));
  guard.allowOrigin(url);
  guard.expectError(/403/);
  const page = await open("alice", url);
  const closed = await page.evaluate(async (base) => {
    await fetch(`${base}/auth/logout`, { method: "POST", mode: "no-cors", credentials: "include" });
    const socket = new WebSocket(`${base.replace("http", "ws")}/graphql`, "graphql-transport-ws");
    socket.onopen = () => socket.send('{"type": "connection_init"}');
    return new Promise((resolve) => {
      socket.onmessage = (event) => resolve(event.data);
      socket.onclose = (event) => resolve(event.code);
    });
  }, node.url);
  expect(closed).toBe(1006); // the handshake was refused
  await page.goto("/");
  await expect(account(page, "Alice Example")).toBeVisible();
});

const people: Record<string, object> = {
  "u-100": { name: "Carol Example", email: "carol@example.com", email_verified: true },
  "u-200": { name: "Zoë <b>Park</b>", email: "bob@example.com", email_verified: false, roles: ["Managers"] },
};

/** A certified provider, with a sign-in form that takes any subject. It keeps a person's claims out of the ID token. */
function provide(server: Server, issuer: string, node: string) {
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "routeslip",
        client_secret: "the client's secret",
        redirect_uris: [`${node}/auth/callback`],
        grant_types: ["authorization_code", "client_credentials"],
      },
    ],
    pkce: { required: () => true },
    cookies: { keys: ["for this test"] },
    claims: { profile: ["name", "roles"], email: ["email", "email_verified"] },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...people[sub] }) }),
    ttl: { AccessToken: 600, ClientCredentials: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    features: {
      devInteractions: { enabled: false },
      clientCredentials: { enabled: true },
      resourceIndicators: { getResourceServerInfo: (_, audience) => ({ audience, scope: "", accessTokenFormat: "jwt" }) },
    },
  });
  provider.use(async (context, next) => {
    if (!context.path.startsWith("/interaction/")) return void (await next());
    const accountId = context.query.subject;
    if (typeof accountId !== "string") {
      context.body = `<link rel="icon" href="data:,"><form><label>Subject <input name="subject"></label></form>`;
      return;
    }
    const grant = new provider.Grant({ accountId, clientId: "routeslip" });
    grant.addOIDCScope("openid profile email");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    context.redirect(await provider.interactionResult(context.req, context.res, result));
  });
  const handle = provider.callback();
  server.on("request", (request, response) => void handle(request, response));
}

test("people sign in by dev's link, and through an OIDC provider", async ({ dev, open, guard }) => {
  const { server, url } = await listen();
  // By another name it is another site, as a real provider is.
  const issuer = url.replace("127.0.0.1", "localhost");
  const flags = { issuer, "client-id": "routeslip", "client-secret": "the client's secret", "groups-claim": "roles", audience: "urn:work" };
  const { node, output } = await dev("--oidc-add-users", ...Object.entries(flags).map(([name, value]) => `--oidc-${name}=${value}`));
  provide(server, issuer, node.url);
  guard.allowOrigin(issuer);

  const signIn = async (subject: string, path: string) => {
    const page = await open(null, path, { node });
    await page.getByRole("link", { name: "Sign in with single sign-on" }).click();
    await page.getByLabel("Subject").fill(subject);
    await page.keyboard.press("Enter");
    return page;
  };

  await test.step("a verified address is the user who has it", async () => {
    const page = await signIn("u-100", "/requests");
    await expect(account(page, "Carol Example")).toBeVisible();
    await expect(page).toHaveURL("/requests");
    expect(await node.root.admin(`{ identities(user: "carol") { subject } }`)).toEqual([{ subject: "u-100" }]);
  });

  const stranger = await signIn("u-200", "/");
  await test.step("anyone else is a new user, with the groups of their claim", async () => {
    await expect(account(stranger, "Zoë <b>Park</b>")).toBeVisible();
    await expect(stranger.getByText("Order 9001").first()).toBeVisible();
    expect(await node.root.admin(`{ users(search: "Park") { email groups } }`)).toEqual([{ email: null, groups: ["managers"] }]);
  });

  const admin = await open(null, /http:\S+/.exec(output())?.[0], { node });
  await test.step("dev's link opens the sample manager's inbox, and switches users", async () => {
    await expect(account(admin, "Bob Example")).toBeVisible();
    await expect(admin.getByText("Order 9003").first()).toBeVisible();
    await account(admin, "Bob Example").click();
    await admin.getByRole("menuitem", { name: "Switch user" }).click();
    await admin.getByRole("dialog").getByRole("searchbox").fill("root");
    await expectAccessible(admin);
    await admin.getByRole("button", { name: "root Administrator" }).click();
    await expect(account(admin, "root")).toBeVisible();
  });

  await test.step("an administrator links the subject to someone else, which signs it out", async () => {
    guard.expectError(/401/);
    await admin.goto("/ops/directory");
    await admin.getByRole("button", { name: "Edit: Erin Example" }).click();
    await admin.getByLabel("Single sign-on subjects").first().fill("u-200");
    await admin.keyboard.press("Enter");
    await admin.getByRole("button", { name: "Save" }).click();
    await stranger.getByRole("link", { name: "Sign in with single sign-on" }).click();
    await expect(account(stranger, "Zoë <b>Park</b>")).toBeVisible();
    expect(await (await stranger.request.get("/auth/session")).json()).toMatchObject({ user: { id: "erin" } });
  });

  await test.step("the provider's access token works on the API", async () => {
    const grant = { grant_type: "client_credentials", resource: "urn:work" };
    const answer = await fetch(`${url}/token`, {
      method: "POST",
      headers: { Authorization: `Basic ${btoa(`routeslip:${encodeURIComponent(flags["client-secret"])}`)}` },
      body: new URLSearchParams(grant),
    });
    const { access_token: token } = (await answer.json()) as { access_token: string };
    expect((await new Client(node.url, token).get<{ id: string }>("{ me { id } }")).id).toMatch(/^oidc-/);
  });
});

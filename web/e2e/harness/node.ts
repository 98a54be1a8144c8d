type Variables = Record<string, unknown>;

/** Calls the API with one key. Each call gives the value of its first root field, and fails on any error. */
export class Client {
  constructor(
    readonly url: string,
    readonly key: string,
  ) {}

  get<T = unknown>(query: string, variables?: Variables): Promise<T> {
    return this.send<T>("/graphql", query, variables);
  }

  admin<T = unknown>(query: string, variables?: Variables): Promise<T> {
    return this.send<T>("/admin/graphql", query, variables);
  }

  /** Starts an instance, and gives its id with those of its open tasks. */
  async start(process: string, data: Variables = {}): Promise<{ id: string; tasks: string[] }> {
    const started = await this.get<{ id: string; _tasks: { id: string }[] }>(
      "mutation ($process: String!, $data: JSON) { instanceStart(process: $process, data: $data) { id _tasks { id } } }",
      { process, data },
    );
    return { id: started.id, tasks: started._tasks.map((task) => task.id) };
  }

  /** Acts on the caller's task of an instance. */
  async act(instance: string, action: string, more: { data?: Variables; comment?: string } = {}): Promise<void> {
    const { nodes } = await this.get<{ nodes: { id: string }[] }>(
      "query ($instance: ID) { worklist(where: { _instance: { id: { eq: $instance } } }) { nodes { id } } }",
      { instance },
    );
    if (!nodes[0]) throw new Error(`the user has no task of ${instance}`);
    await this.get(
      "mutation ($id: ID!, $action: String!, $data: JSON, $comment: String) { taskAct(id: $id, action: $action, data: $data, comment: $comment) { id } }",
      { id: nodes[0].id, action, ...more },
    );
  }

  private async send<T>(path: string, query: string, variables?: Variables): Promise<T> {
    const response = await fetch(this.url + path, {
      method: "POST",
      headers: { "Content-Type": "application/json", Authorization: `Bearer ${this.key}` },
      body: JSON.stringify({ query, variables }),
    });
    const body = (await response.json()) as { data?: Record<string, T>; errors?: unknown };
    if (body.errors || !body.data) throw new Error(`${query.slice(0, 300)} gave ${JSON.stringify(body.errors)}`);
    return Object.values(body.data)[0] as T;
  }
}

/** A running Routeslip. */
export class Node {
  /** An administrator. */
  readonly root: Client;
  private readonly clients = new Map<string, Client>();

  constructor(
    readonly url: string,
    adminKey: string,
  ) {
    this.root = new Client(url, adminKey);
  }

  /** A client of a user whom a deployed directory lists. */
  async as(user: string): Promise<Client> {
    let client = this.clients.get(user);
    if (!client) {
      const { token } = await this.root.admin<{ token: string }>("mutation ($user: ID!) { keyCreate(user: $user) { token } }", { user });
      client = new Client(this.url, token);
      this.clients.set(user, client);
    }
    return client;
  }

  /** Deploys YAML documents as one project. Tests that share a node keep apart by their names for processes and users. */
  async deploy(project: string, ...documents: string[]): Promise<void> {
    await this.root.admin("mutation ($project: String!, $files: [FileInput!]!) { deploy(project: $project, files: $files) { changes } }", {
      project,
      files: documents.map((content, i) => ({ name: `${i}.yaml`, content })),
    });
  }
}

import { type Field, type Process, rootOf } from "../api/processes";

export const generalExample = `# Queries run with your rights,
# and mutations really act.
# Ctrl+Space suggests fields.

query MyWork {
  me {
    name
    groups
  }
  worklist(first: 10) {
    totalCount
    nodes {
      id
      _process
      _folio
      _actions
    }
  }
}
`;

export const adminExample = `query Deployments {
  deployments(first: 5) {
    project
    at
    changes
  }
}
`;

const capital = (name: string) => name.charAt(0).toUpperCase() + name.slice(1);

const needed = (fields: Field[]) => fields.filter((field) => field.required && !field.computed && field.default == null);

/** A literal of a field's type. It keeps to a bound, but to no pattern or check. */
function sample(field: Field, user: string): string {
  if (field.list) return `[${sample({ ...field, list: false }, user)}]`;
  const now = new Date().toISOString();
  const number = field.min ?? field.max ?? "1";
  const literals: Record<string, string | undefined> = {
    Int: number,
    Float: number,
    Boolean: "true",
    Enum: field.values?.[0],
    Object: inputOf(field.fields ?? [], user),
    JSON: "{}",
  };
  const texts: Record<string, string> = {
    Long: number,
    Decimal: number,
    Date: field.min ?? now.slice(0, 10),
    DateTime: field.min ?? now,
    User: user,
    XML: "<example/>",
    File: "the id of an upload",
  };
  return literals[field.type] ?? JSON.stringify(texts[field.type] ?? "Example");
}

const inputOf = (fields: Field[], user: string) =>
  `{ ${needed(fields)
    .map((field) => `${field.name}: ${sample(field, user)}`)
    .join(", ")} }`;

/** Operations on a process's own types, or on the generic fields where it has switched those off. */
export function exampleOf({ name, fields, objects, activities, canStart }: Process, user: string): string {
  const root = rootOf(name);
  const plain = fields.filter((field) => field.visible && !field.onDemand && !["Object", "File", "User"].includes(field.type));
  const data = plain.slice(0, 6).map((field) => field.name).join(" "); // prettier-ignore
  const ofProcess = `where: { _process: { eq: "${name}" } }`;
  const [step] = activities.flatMap((activity) => activity.clientEvents);
  const [action] = step?.actions ?? [];
  const operations = [
    objects.clientEvents && step
      ? `query ${name}Worklist { ${root}Worklist(first: 10) { totalCount nodes { id _folio _actions ${data} } } }`
      : `query ${name}Worklist { worklist(${ofProcess}, first: 10) { totalCount nodes { id _folio _actions } } }`,
    objects.process
      ? `query Running { ${root}List(where: { _state: { eq: ACTIVE } }, first: 10) { nodes { id _folio ${data} } } }`
      : `query Running { instances(${ofProcess}, first: 10) { nodes { id _folio _state } } }`,
    objects.reporting && `query Report { ${root}Report(groupBy: [_state]) { key { _state } count } }`,
    canStart &&
      (objects.process
        ? `mutation Start { ${root}Start${needed(fields).length > 0 ? `(input: ${inputOf(fields, user)})` : ""} { id _folio } }`
        : `mutation Start($data: JSON) { instanceStart(process: "${name}", data: $data) { id _folio } }`),
    objects.clientEvents &&
      step &&
      action?.require.length === 0 &&
      `mutation Act($task: ID!) { ${root}${capital(step.name)}${capital(action.name)}(id: $task) { _status } }`,
    `subscription Follow { events(process: "${name}") { kind at instance { _folio _state } } }`,
  ];
  return operations.filter(Boolean).join("\n");
}

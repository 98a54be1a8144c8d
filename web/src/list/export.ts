import { postJson } from "../api/client";
import { selectionOf } from "../values/text";
import type { Column } from "./columns";
import { type ListQuery, listRequest } from "./usePages";

/** Saves every row of a list as a file. */
export async function download(list: ListQuery, columns: Column[], format: string) {
  const taken = new Set(columns.map(({ key }) => key.split(".")[0]));
  // A heading is made of aliases, so a built-in loses its underscore unless a datafield has that name.
  const alias = (name: string) => (name.startsWith("_") && !taken.has(name.slice(1)) ? `${name.slice(1)}: ` : "");
  const selection = columns.map(({ key, field }) => {
    const leaf = alias(field.name) + (["User", "File"].includes(field.type) ? `${field.name} { name }` : selectionOf(field));
    const above = key.split(".").slice(0, -1);
    return above.reduceRight((inner, name) => `${alias(name)}${name} { ${inner} }`, leaf);
  });
  const response = await postJson(`/export?format=${format}`, listRequest(list, `nodes { ${selection.join(" ")} }`, list.root));
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: `${list.root}.${format}` }).click();
  URL.revokeObjectURL(href);
}

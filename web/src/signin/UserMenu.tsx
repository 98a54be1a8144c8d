import { Person } from "../ui/Person";
import { useMe } from "./session";

/** It stands at the foot of the sidebar, and on a phone in the menu "More". */
export function UserMenu() {
  return <Person name={useMe().name} />;
}

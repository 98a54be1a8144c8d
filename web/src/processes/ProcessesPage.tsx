import { Page } from "../ui/Page";

export default function ProcessesPage() {
  return <Page title="Processes" />;
}

import { Page } from "../ui/Page";

export default function GraphiqlPage() {
  return <Page title="Graphiql" />;
}

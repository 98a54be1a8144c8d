import { Page } from "../ui/Page";

export default function ProcessPage() {
  return <Page title="Process" />;
}

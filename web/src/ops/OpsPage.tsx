import { Page } from "../ui/Page";

export default function OpsPage() {
  return <Page title="Ops" />;
}

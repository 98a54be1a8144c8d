import { lazy, Suspense } from "react";
import { Route, Switch } from "wouter";
import { SignedIn } from "./signin/SignedIn";
import InboxPage from "./inbox/InboxPage";
import { Shell } from "./shell/Shell";
import { Page } from "./ui/Page";
import { Loading, NotFound } from "./ui/states";

const SignInPage = lazy(() => import("./signin/SignInPage"));

// Each page reads its parameters with useParams.
const pages = Object.entries({
  "/": InboxPage,
  "/tasks/:id": lazy(() => import("./tasks/TaskPage")),
  "/start": lazy(() => import("./start/CatalogPage")),
  "/start/:process": lazy(() => import("./start/StartPage")),
  "/requests": lazy(() => import("./instances/RequestsPage")),
  "/instances/:id": lazy(() => import("./instances/InstancePage")),
  "/processes": lazy(() => import("./processes/ProcessesPage")),
  "/processes/:name": lazy(() => import("./processes/ProcessPage")),
  "/reports": lazy(() => import("./reports/ReportsPage")),
  "/settings": lazy(() => import("./settings/SettingsPage")),
  "/ops/*?": lazy(() => import("./ops/OpsPage")),
  "/graphiql": lazy(() => import("./graphiql/GraphiqlPage")),
});

export function App() {
  return (
    <Suspense fallback={<Loading />}>
      <Switch>
        <Route path="/signin" component={SignInPage} />
        <Route>
          <SignedIn>
            <Shell>
              <Switch>
                {pages.map(([path, page]) => (
                  <Route key={path} path={path} component={page} />
                ))}
                <Route>
                  <Page title="Not found">
                    <NotFound what="page" />
                  </Page>
                </Route>
              </Switch>
            </Shell>
          </SignedIn>
        </Route>
      </Switch>
    </Suspense>
  );
}

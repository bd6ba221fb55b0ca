import { signal } from "@preact/signals";
import { type ComponentType, render } from "preact";
import { Refusal } from "./components/refusal.tsx";
import { followModes } from "./lib/modes.ts";
import { currentRoute, type PageProps } from "./lib/route.ts";
import { missingFeature } from "./lib/support.ts";

type Page = ComponentType<PageProps>;

/** Each is downloaded when first needed, so a lesson does without Three.js. */
function download({ path, query }: PageProps["route"]): Promise<{ Page: Page }> {
  if (path === "/lab") return import("./pages/lab/lab.tsx");
  if (path === "/lesson" && (query.has("src") || query.has("file"))) return import("./pages/lessons/own-page.tsx");
  if (/^\/exercises?(\/|$)/.test(path)) return import("./pages/exercises/exercises.tsx");
  if (/^\/lessons?(\/|$)/.test(path)) return import("./pages/lessons/lessons.tsx");
  return import("./pages/player/app.tsx");
}

const shown = signal<(PageProps & { Page: Page }) | null>(null);
let latest: PageProps["route"];

async function follow(): Promise<void> {
  const route = currentRoute();
  latest = route;
  const { Page } = await download(route).catch(() => ({ Page: Unreachable }));
  if (route !== latest) return;
  followModes(route);
  shown.value = { Page, route };
}

const Unreachable: Page = () => (
  <p class="refusal" role="alert">
    This part of Pleat could not be downloaded. Check the connection, and <a href={location.hash || "#/"}>try again</a>.
  </p>
);

const Site: ComponentType = () => {
  const { Page, route } = shown.value ?? {};
  return Page && route ? <Page route={route} /> : null;
};

document.body.replaceChildren();
const missing = missingFeature();
render(missing ? <Refusal feature={missing} /> : <Site />, document.body);
if (!missing) {
  addEventListener("hashchange", follow);
  // A link to the present address changes no hash, yet it is how someone tries again after a failed download.
  addEventListener("click", ({ target, ctrlKey, metaKey, shiftKey }) => {
    const link = target instanceof Element && !(ctrlKey || metaKey || shiftKey) ? target.closest("a") : null;
    if (link?.href === location.href && document.querySelector("[role=alert]:not(:empty)")) void follow();
  });
  void follow();
}

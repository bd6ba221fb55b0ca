/** `#/lesson/energy?embed` has the path `/lesson/energy`. Every visit to an address makes a new one. */
export interface Route {
  path: string;
  query: URLSearchParams;
}

export interface PageProps {
  route: Route;
}

export function currentRoute(): Route {
  const [, path, query] = /^#?([^?]*)\??(.*)$/s.exec(location.hash) ?? [];
  return { path: path.replace(/(.)\/$/, "$1") || "/", query: new URLSearchParams(query) };
}

/** A value of true is written as its bare name, and one of false is left out. */
export function hashOf(path: string, query: Record<string, string | number | boolean> = {}): string {
  const parts = Object.entries(query).flatMap(([name, value]) =>
    value === false ? [] : value === true ? name : `${name}=${encodeURIComponent(value)}`,
  );
  return `#${path}${parts.length > 0 ? `?${parts.join("&")}` : ""}`;
}

/** Changes what a reload opens, without a visit or a new entry in the history. */
export function rewriteAddress(...address: Parameters<typeof hashOf>): void {
  history.replaceState(null, "", hashOf(...address));
}

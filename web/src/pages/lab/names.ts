import type { Layout, OptionValue, Role } from "../../engine/protocol.ts";
import type { Opened } from "../../engine/services.ts";
import { FUNCTIONS } from "../../script/roles.ts";

type Running = { opened: Pick<Opened, "catalogue"> & { layout: Pick<Layout, "running" | "solver" | "ownFunctions"> } };

export function letterOf(index: number): string {
  return "ABCD"[index];
}

/** Each parameter of the methods that run, as "bridson.maxRounds", with its default where it is not set. */
function parametersOf({ opened: { catalogue, layout } }: Running): Map<string, OptionValue> {
  return new Map(
    catalogue
      .filter(({ id }) => layout.running.includes(id))
      .flatMap(({ id, parameters }) =>
        parameters.map(({ name, default: fallback }) => [
          `${id}.${name}`,
          layout.solver.options[id]?.[name] ?? fallback,
        ]),
      ),
  );
}

/** A pane's own code and response, and the methods, parameters and substeps that set it apart from the others on show. */
export function nameOf(pane: Running, panes: Running[]): string {
  const { running, solver, ownFunctions } = pane.opened.layout;
  const { catalogue } = pane.opened;
  const roleOf = (id: string): Role | undefined => catalogue.find((method) => method.id === id)?.role;
  const all = panes.flatMap(({ opened }) => opened.layout.running);
  const replaced = panes.flatMap(({ opened }) => opened.layout.ownFunctions ?? []).map((name) => FUNCTIONS[name]);
  // A pane that has no detection does not make another's worth naming, but one without an untangler does.
  const methods = running.filter((id) =>
    roleOf(id) === "untangle"
      ? panes.some(({ opened }) => !opened.layout.running.includes(id))
      : [...all.filter((other) => other !== id).map(roleOf), ...replaced].includes(roleOf(id)),
  );
  const others = panes.map(parametersOf);
  const parameters = [...parametersOf(pane)]
    .filter(([key, value]) => others.some((other) => (other.get(key) ?? value) !== value))
    .map(([key, value]) => `${key.split(".")[1]} ${value}`);
  const differsInSteps = panes.some(({ opened }) => opened.layout.solver.substeps !== solver.substeps);
  const substeps = differsInSteps && solver.substeps ? [`substeps ${solver.substeps}`] : [];
  const own = ownFunctions?.map((name) => `your ${name}()`) ?? (solver.code === undefined ? [] : ["without its code"]);
  const response = ownFunctions?.includes("correct") ? [] : solver.response;
  return [...new Set([...own, ...response, ...methods, ...parameters, ...substeps])].join(", ");
}

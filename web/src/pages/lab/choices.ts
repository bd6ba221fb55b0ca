// Edits to a scene's `solver`. What may run with what is for the core to say.
import type { Method, OptionValue, Role, Solver } from "../../engine/protocol.ts";

/** The ids that the solver names for a role. */
export function chosenIds(solver: Solver, role: Role): string[] {
  return [solver[role] ?? []].flat();
}

/** No ids leave the role to its default. Parameters go with their method, so that none is left without effect. */
export function withMethods(solver: Solver, role: Role, ids: string[], catalogue: Method[]): Solver {
  const next: Solver = { ...solver, [role]: role === "response" ? ids : ids[0] };
  // Another response may not run the defaults of the other roles.
  const kept = catalogue.filter(
    (method) => chosenIds(next, method.role).includes(method.id) || (role !== "response" && role !== method.role),
  );
  return { ...next, options: Object.fromEntries(kept.map(({ id }) => [id, solver.options[id]])) };
}

/** Without a value, the parameter goes back to its default. */
export function withOption(solver: Solver, id: string, name: string, value: OptionValue | undefined): Solver {
  return { ...solver, options: { ...solver.options, [id]: { ...solver.options[id], [name]: value } } };
}

/** "broadPhase" becomes "Broad phase". */
export function inWords(name: string): string {
  return name[0].toUpperCase() + name.slice(1).replace(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
}

export const ROLES: Role[] = ["response", "integrator", "broadPhase", "narrowPhase", "untangle"];

export interface Remedy {
  /** What it changes, as a button says it. */
  label: string;
  solver: Solver;
}

/** Changes that may make a refused solver run, the least first. None undoes the choice of `chosen`. */
export function remediesFor(solver: Solver, chosen: string, catalogue: Method[]): Remedy[] {
  const others = ROLES.filter((role) => role !== "response" && role !== chosen && solver[role]);
  const reset = (roles: Role[]): Remedy => ({
    label: `Set the ${new Intl.ListFormat("en-GB").format(roles.map((role) => inWords(role).toLowerCase()))} to default`,
    solver: roles.reduce((next, role) => withMethods(next, role, [], catalogue), solver),
  });
  const resets = [...others.map((role) => reset([role])), ...(others.length > 1 ? [reset(others)] : [])];
  // Bridson's impulses run with every integrator and every kind of detection.
  const general = {
    label: "Use the response bridson",
    solver: withMethods(solver, "response", ["bridson"], catalogue),
  };
  return chosen === "response" ? resets : [...resets, general];
}

/** Solvers to compare with `solver`, the most telling first. `running` are the ids of the methods already on show. */
export function contrastsTo(solver: Solver, running: string[], catalogue: Method[]): Solver[] {
  const fresh = (ids: string[]): string[] => ids.filter((id) => !running.includes(id));
  // A scene with no response is there to show its integrator.
  if (solver.response.includes("none") && !solver.untangle) {
    const ids = fresh(["implicit-euler", "symplectic-euler", "rk4", "midpoint"]);
    return ids.map((id) => withMethods(solver, "integrator", [id], catalogue));
  }
  return fresh(["bridson", "volino-global", "cascade", "penalty"]).map((id) =>
    withMethods(solver, "response", [id], catalogue),
  );
}

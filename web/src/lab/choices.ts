// Edits to a scene's `solver`. What may run with what is for the core to say.
import type { Method, OptionValue, Role, Solver } from "../sim/protocol.ts";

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

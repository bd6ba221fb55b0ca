// The Methods panel, which is downloaded when first opened. Its controls come from the core's catalogue.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Method, OptionValue, Parameter, Role, Solver } from "../sim/protocol.ts";
import { chosenIds, inWords, withMethods, withOption } from "./choices.ts";
import { OverlaySwitches } from "./overlays.tsx";
import type { Player, Playing } from "./player.ts";
import "./methods.css";

export { Legend } from "./overlays.tsx";

const ROLES: Role[] = ["response", "integrator", "broadPhase", "narrowPhase"];

/** What the controls show, which is not what runs while it is refused. */
interface Draft {
  solver: Solver;
  /** The control that was changed last, under which a refusal is shown. */
  changed: string;
  refusal: string | null;
}

export function Methods({ player, open }: { player: Player; open: boolean }): JSX.Element {
  const playing = player.current.value;
  return (
    <section class="methods" aria-label="Methods" hidden={!open}>
      {playing && <SolverForm key={playing.ownSolver} player={player} playing={playing} />}
      <OverlaySwitches player={player} />
    </section>
  );
}

function SolverForm({ player, playing }: { player: Player; playing: Playing }): JSX.Element {
  const { run, ownSolver, source } = playing;
  const [{ solver, changed, refusal }, setDraft] = useState<Draft>({ solver: ownSolver, changed: "", refusal: null });
  const latest = useRef(solver);
  const use = async (next: Solver, control: string): Promise<void> => {
    latest.current = next;
    setDraft({ solver: next, changed: control, refusal: null });
    const reason = await player.useSolver(next);
    if (!reason || latest.current !== next) return;
    setDraft({ solver: next, changed: control, refusal: reason.replaceAll(`${source.file.name}: `, "") });
  };
  const refusalUnder = (control: string): JSX.Element | false =>
    refusal !== null &&
    control === changed && (
      <p class="refused" role="alert" ref={reveal}>
        {refusal} <em>The last choice that was accepted is still running.</em>
      </p>
    );

  return (
    <>
      {ROLES.map((role) => (
        <div key={role}>
          <RoleFields role={role} solver={solver} playing={playing} use={(next) => use(next, role)} />
          {refusalUnder(role)}
        </div>
      ))}
      <div>
        <label class="field">
          Substeps
          <NumberInput
            value={solver.substeps}
            placeholder={`${Math.round(player.status.value?.substeps ?? 0) || "auto"}`}
            limits={{ min: 1, step: 1 }}
            set={(substeps) => use({ ...solver, substeps }, "substeps")}
          />
        </label>
        {refusalUnder("substeps")}
      </div>
      <button type="button" data-running={run.layout.running.join(" ")} onClick={() => use(ownSolver, "")}>
        Use the scene's own
      </button>
    </>
  );
}

function reveal(element: HTMLElement | null): void {
  // `scrollIntoView` would also scroll a page that has this one in a frame.
  const panel = element?.closest(".methods");
  if (!element || !panel) return;
  panel.scrollTop += Math.max(0, element.getBoundingClientRect().bottom - panel.getBoundingClientRect().bottom);
}

interface RoleProps {
  role: Role;
  solver: Solver;
  playing: Playing;
  use(solver: Solver): void;
}

function RoleFields({ role, solver, playing: { run, ownSolver }, use }: RoleProps): JSX.Element {
  const methods = run.catalogue.filter((method) => method.role === role);
  const chosen = chosenIds(solver, role);
  const active = methods.filter(({ id }) => (chosen.length > 0 ? chosen : run.layout.running).includes(id));
  // A scene may list several responses in order, which is then one more choice.
  const values = new Set([...methods.map(({ id }) => id), chosenIds(ownSolver, role).join(", ")].filter(Boolean));
  const choose = (value: string): void => use(withMethods(solver, role, value ? value.split(", ") : [], run.catalogue));
  return (
    <>
      <label class="field">
        {inWords(role)}
        <select value={chosen.join(", ")} onChange={(event) => choose(event.currentTarget.value)}>
          {role !== "response" && <option value="">auto</option>}
          {[...values].map((value) => (
            <option key={value}>{value}</option>
          ))}
        </select>
      </label>
      {active.map((method) => (
        <MethodDetails key={method.id} method={method} named={chosen.length !== 1} solver={solver} use={use} />
      ))}
    </>
  );
}

interface DetailsProps extends Pick<RoleProps, "solver" | "use"> {
  method: Method;
  /** The list above does not show which method this is. */
  named: boolean;
}

function MethodDetails({ method, named, solver, use }: DetailsProps): JSX.Element {
  const { id, summary, source, parameters } = method;
  return (
    <>
      <p>
        {named && <b>{id}: </b>}
        {summary} <cite>({source})</cite>
      </p>
      {parameters.length > 0 && (
        <details>
          <summary>Parameters of {id}</summary>
          {parameters.map((parameter) => (
            <ParameterField
              key={parameter.name}
              parameter={parameter}
              value={solver.options[id]?.[parameter.name]}
              set={(value) => use(withOption(solver, id, parameter.name, value))}
            />
          ))}
        </details>
      )}
    </>
  );
}

interface ParameterProps {
  parameter: Parameter;
  value: OptionValue | undefined;
  set(value: OptionValue | undefined): void;
}

function ParameterField({ parameter, value, set }: ParameterProps): JSX.Element {
  const unit = "unit" in parameter && parameter.unit ? `, ${parameter.unit}` : "";
  return (
    <>
      <label class="field">
        {inWords(parameter.name) + unit}
        <ParameterInput parameter={parameter} value={value} set={set} />
      </label>
      <p>{parameter.help}</p>
    </>
  );
}

function ParameterInput({ parameter, value = parameter.default, set }: ParameterProps): JSX.Element {
  switch (parameter.type) {
    case "boolean":
      return <input type="checkbox" checked={Boolean(value)} onChange={(event) => set(event.currentTarget.checked)} />;
    case "choice":
      return (
        <select value={String(value)} onChange={(event) => set(event.currentTarget.value)}>
          {parameter.choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      );
    default: {
      const { min, max, type } = parameter;
      return (
        <NumberInput value={Number(value)} limits={{ min, max, step: type === "integer" ? 1 : "any" }} set={set} />
      );
    }
  }
}

interface NumberProps {
  value: number | undefined;
  placeholder?: string;
  limits: { min: number; max?: number; step: 1 | "any" };
  set(value: number | undefined): void;
}

/** Takes effect on Enter or on leaving it. Until then it keeps what is typed, however often the panel is drawn. */
function NumberInput({ value, placeholder, limits, set }: NumberProps): JSX.Element {
  const [typed, setTyped] = useState<string | null>(null);
  return (
    <input
      type="number"
      value={typed ?? value ?? ""}
      placeholder={placeholder}
      {...limits}
      onInput={(event) => setTyped(event.currentTarget.value)}
      onChange={({ currentTarget: input }) => {
        setTyped(null);
        set(input.value === "" ? undefined : input.valueAsNumber);
      }}
    />
  );
}

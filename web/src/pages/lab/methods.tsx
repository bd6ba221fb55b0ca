// The choice of methods for each pane. The controls come from the core's catalogue.
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import {
  isWorthRetrying,
  type Method,
  type OptionValue,
  type Parameter,
  type Role,
  type Solver,
} from "../../engine/protocol.ts";
import type { Opened } from "../../engine/services.ts";
import {
  chosenIds,
  contrastsTo,
  inWords,
  type Remedy,
  ROLES,
  remediesFor,
  withMethods,
  withOption,
} from "./choices.ts";
import { MAX_PANES } from "./link.ts";
import { fileNameOf } from "./link-files.ts";
import { letterOf } from "./names.ts";
import type { Props } from "./session.ts";

/** What the controls show in place of what runs, while that is loading or has been refused. */
interface Draft {
  solver: Solver;
  /** The control that was changed last, under which a refusal is shown. */
  changed: string;
  refusal: string | null;
  remedy?: Remedy;
}

export function Methods({ session }: Props): JSX.Element {
  const panes = session.transport.panes.value;
  const solvers = session.setup.value?.solvers ?? [];
  const [chosen, setChosen] = useState(0);
  const index = Math.min(chosen, panes.length - 1);
  const add = async (): Promise<void> => {
    const { layout, catalogue } = panes[index].opened;
    const running = panes.flatMap(({ opened }) => opened.layout.running);
    const contrasts = contrastsTo({ ...layout.solver, code: undefined }, running, catalogue);
    const added = contrasts[await session.firstAccepted(contrasts)] ?? solvers[index];
    if (panes !== session.transport.panes.value) return;
    const refusal = await session.useSolvers([...solvers, added], panes);
    if (refusal === null) setChosen(panes.length);
    else if (refusal) session.transport.fault.value = refusal;
  };
  const remove = (): void => void session.useSolvers(solvers.toSpliced(index, 1), panes.toSpliced(index, 1));
  return (
    <>
      <div class="row">
        {panes.length > 1 &&
          panes.map((_, k) => (
            <button key={letterOf(k)} type="button" aria-pressed={k === index} onClick={() => setChosen(k)}>
              {letterOf(k)}
            </button>
          ))}
        <button type="button" disabled={panes.length === MAX_PANES} onClick={add}>
          Add a pane
        </button>
        {panes.length > 1 && (
          <button type="button" onClick={remove}>
            Remove {letterOf(index)}
          </button>
        )}
      </div>
      <SolverForm key={`${index} of ${panes.length}`} session={session} index={index} />
    </>
  );
}

function SolverForm({ session, index }: Props & { index: number }): JSX.Element {
  const panes = session.transport.panes.value;
  const { opened } = panes[index];
  const { scene = "", solvers = [] } = session.setup.value ?? {};
  const [draft, setDraft] = useState<Draft | null>(null);
  const solver = draft?.solver ?? opened.layout.solver;
  const attempts = useRef(0);
  const use = async (next: Solver | null, changed: string): Promise<void> => {
    const attempt = ++attempts.current;
    setDraft({ solver: next ?? solver, changed, refusal: null });
    const reason = await session.useSolvers(
      solvers.with(index, next),
      panes.map((pane, k) => (k === index ? undefined : pane)),
    );
    let remedy: Remedy | undefined;
    if (reason && isWorthRetrying(reason)) {
      remedy = next ? { label: "Try again", solver: next } : undefined;
    } else if (reason && next) {
      const remedies = remediesFor(next, changed, opened.catalogue);
      remedy = remedies[await session.firstAccepted(remedies.map((own) => own.solver))];
    }
    if (attempt !== attempts.current) return;
    const refusal = reason?.replaceAll(`${fileNameOf(scene)}: `, "");
    setDraft(refusal ? { solver: next ?? solver, changed, refusal, remedy } : null);
  };
  const refusalUnder = (control: string): JSX.Element | false =>
    draft?.changed === control &&
    draft.refusal !== null && (
      <Refused refusal={draft.refusal} remedy={draft.remedy} use={(next) => use(next, control)} />
    );

  const { ownFunctions } = opened.layout;
  return (
    <>
      {ownFunctions && (
        <p class="notice">This pane runs your {ownFunctions.join(", ")}, and these methods for the rest.</p>
      )}
      {ROLES.map((role) => (
        <div key={role}>
          <RoleFields role={role} solver={solver} opened={opened} use={(next) => use(next, role)} />
          {refusalUnder(role)}
        </div>
      ))}
      <div>
        <label class="field">
          Substeps
          <NumberInput
            value={solver.substeps}
            placeholder="default"
            limits={{ min: 1, step: 1 }}
            set={(substeps) => use({ ...solver, substeps }, "substeps")}
          />
        </label>
        {refusalUnder("substeps")}
      </div>
      <div class="row">
        <button type="button" onClick={() => use(null, "own")}>
          Use the scene's own
        </button>
        {refusalUnder("own")}
      </div>
    </>
  );
}

function Refused({
  refusal,
  remedy,
  use,
}: {
  refusal: string;
  remedy?: Remedy;
  use(solver: Solver): void;
}): JSX.Element {
  // The core words its refusal for a file, with the field first and its own advice last. The button replaces those.
  const cause = remedy ? refusal.replace(/^solver\.\w+: (.)([^;]*).*/s, (_, a, b) => a.toUpperCase() + b) : refusal;
  return (
    <div class="fault" role="alert">
      <p>
        {cause.replace(/\.$/, "")}. <em>The last choice that was accepted is still in the picture.</em>
      </p>
      {remedy && (
        <button type="button" class="remedy" onClick={() => use(remedy.solver)}>
          {remedy.label}
        </button>
      )}
    </div>
  );
}

interface RoleProps {
  role: Role;
  solver: Solver;
  opened: Opened;
  use(solver: Solver): void;
}

function RoleFields({ role, solver, opened: { catalogue, layout }, use }: RoleProps): JSX.Element {
  const methods = catalogue.filter((method) => method.role === role);
  const chosen = chosenIds(solver, role);
  const active = methods.filter(
    ({ id }) => (chosen.length > 0 ? chosen : layout.running).includes(id) && !(role === "untangle" && id === "none"),
  );
  // A scene may list several responses in order, which is then one more choice.
  const values = new Set([...methods.map(({ id }) => id), chosen.join(", ")].filter(Boolean));
  const choose = (value: string): void => use(withMethods(solver, role, value ? value.split(", ") : [], catalogue));
  return (
    <>
      <label class="field">
        {inWords(role)}
        <select value={chosen.join(", ")} onChange={(event) => choose(event.currentTarget.value)}>
          {role !== "response" && <option value="">default</option>}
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
      <p class="note">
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
      <p class="note">{parameter.help}</p>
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

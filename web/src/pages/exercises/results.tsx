import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { CaseFigure } from "./case-figure.tsx";
import type { Marks } from "./marking.ts";

function summaryOf(passed: number, count: number): string {
  if (count === 1) return passed ? "The check passed" : "The check failed";
  return passed === count ? `All ${count} checks passed` : `${passed} of ${count} checks passed`;
}

/** Every check's verdict. One that has failed is open, with its message and its case. */
export function Results({ marks: { verdicts, printed }, isStale }: { marks: Marks; isStale: boolean }): JSX.Element {
  const [open, setOpen] = useState(verdicts.findIndex(({ failure }) => failure));
  const passed = verdicts.filter(({ failure }) => !failure).length;
  const figure = verdicts[open]?.figure;
  return (
    <div class="results">
      <div class="verdicts">
        <h2>
          {summaryOf(passed, verdicts.length)}
          {isStale && <small> · before your last edit</small>}
        </h2>
        <ul>
          {verdicts.map(({ name, failure }, index) => (
            <li key={name} class={failure ? "failed" : "passed"}>
              <button type="button" disabled={!failure} aria-expanded={index === open} onClick={() => setOpen(index)}>
                <b role="img" aria-label={failure ? "Fails:" : "Passes:"}>
                  {failure ? "✗" : "✓"}
                </b>
                {name}
              </button>
              {index === open && <p class="fault">{failure}</p>}
            </li>
          ))}
        </ul>
        {printed.length > 0 && (
          <details open>
            <summary>What console.log printed</summary>
            <pre>{printed.join("\n")}</pre>
          </details>
        )}
      </div>
      {figure && <CaseFigure figure={figure} />}
    </div>
  );
}

import { Fragment, type JSX } from "preact";
import "./script.css";

/** docs/exercises.md has the same at more length. */
const ENTRIES = {
  "add(a, b), subtract(a, b), scale(a, s), addScaled(a, b, s), dot(a, b), cross(a, b), norm(a)":
    "A vector is [x, y, z], in metres, kilograms and seconds. These make new ones. console.log works too.",
  "force(step, x, v)": "Returns a further force for each particle.",
  "springForce(spring, xa, xb, va, vb)": "Returns the force on end a, in place of the built-in spring's.",
  "advance(step, x, v)": "An integrator. Returns { x, v } at the end of the step.",
  "findPairs(boxes)": "A broad phase. Returns the pairs [i, j] of boxes { min, max } that overlap.",
  "vertexFace(start, end, thickness), edgeEdge(…)":
    "A narrow phase, on four moving points. Returns the time of the first hit, from 0 to 1, or null.",
  "correct(step, detector, x, v)": "A response. Returns the velocities with which the vertices do move.",
  "step.dt, step.mass[i], step.inverseMass[i], step.springs":
    "The inverse mass is zero for a pin or an obstacle. A spring is { a, b, length, stiffness, damping }.",
  "step.forces(x, v), step.externalForces(x, v)": "In advance: a force for each particle, with or without the springs.",
  "detector.proximities(x), detector.impacts(x, v)":
    "In correct: the contacts at x, or during the step. Each is { vertices, weights, normal, thickness, friction, restitution, time }.",
  "step.iteration(x, residual), step.zone(vertices)": "Give the lab an iteration to stop at, or a zone to draw.",
};

export function Interface(): JSX.Element {
  return (
    <details class="interface">
      <summary>What your code can use and define</summary>
      <dl>
        {Object.entries(ENTRIES).map(([names, meaning]) => (
          <Fragment key={names}>
            <dt>
              <code>{names}</code>
            </dt>
            <dd>{meaning}</dd>
          </Fragment>
        ))}
      </dl>
    </details>
  );
}

// For each lesson, what its words must have in common with its numbers and its picture, wherever its knobs stand.
// Each gets the lesson's settings and values, the picture and the chart, and `setting` and `result` as plain text.

const near = (a, b, tolerance = 1e-6) => Math.abs(a - b) <= tolerance * Math.max(1, Math.abs(b));
const lastCaption = (frames) => frames.at(-1).caption;

export const CLAIMS = {
  // The free part is 60 cm long. It stands only if it has the springs that resist the way in which it would fall.
  springs: ({ springs, held, drop }) => drop > 55 === !springs.includes(held === 0 ? "shear" : "bending"),
  // The five upright threads alone would lengthen by 120 / k cm, and the diagonals take under a fifth of the load.
  "position-based": ({ k, sag, sag_2 }) => sag > 0 && sag < sag_2 && sag_2 > 0.8 * (120 / k),
  mesh: ({ mesh, model, sag, sag_2 }) =>
    /Triangles/.test(model) || mesh === "16 × 16"
      ? near(sag, sag_2, 0.1)
      : mesh === "4 × 16"
        ? sag > 3 * sag_2
        : sag < sag_2 / 3,
  stiff: ({ k, integrator, x, x_2 }) =>
    near(x, integrator === "explicit-euler" ? (1 - k / 10) ** 10 : (1 + k / 10) ** -10) && near(x_2, Math.exp(-k)),
  energy({ integrator, dt, ratio, least, most, lower, upper, result }) {
    const h = 10 * dt;
    if (integrator === "symplectic-euler")
      return near(least, lower, 1e-3) && near(most, upper, 1e-3) && !result.includes("ω2");
    const [formula, perStep] = {
      "explicit-euler": ["En+1/En=1+ω2", 1 + h ** 2],
      "implicit-euler": ["En/En+1=1+ω2", 1 / (1 + h ** 2)],
      midpoint: ["En+1/En=1+ω4", 1 + h ** 4 / 4],
      rk4: ["En+1/En≈1−ω6", 1 - h ** 6 / 72],
    }[integrator];
    return result.replaceAll(/[⁄∕]/g, "/").includes(formula) && near(ratio, perStep ** 100);
  },
  order: ({ gain, order }) => near(gain, 2 ** order, 0.02),
  stability: ({ dt, limit, worst, result, frames }) =>
    result.includes("no limit") === (limit === "∞") &&
    worst > 1 === dt > limit &&
    worst > 1 === /exploded/.test(lastCaption(frames)),
  cable: ({ solver, cap, reached, setting, result }) =>
    solver === "implicit-euler"
      ? reached === Math.min(cap, 100) && /conjugate/.test(setting)
      : reached === 100 && !/conjugate|residual/.test(setting + result),
  stretch: ({ method, limit, topStrain, setting }) =>
    method === "programme" ? topStrain <= limit : !/more than/.test(setting),
  culling: ({ method, count, differences, result }) =>
    differences === 0 && result.includes(`${count} pairs`) && /entries/.test(result) === /hash|cells/.test(method),
  // A particle that ends on the wall's very surface is caught too.
  tunnelling: ({ caught, theory, result }) =>
    /min/.test(result) ? Math.abs(caught - Math.round(1000 * theory)) <= 1 : caught === 1000,
  coplanar: ({ time, example, setting, result, frames }) =>
    (time === "none") === /no hit/.test(result) &&
    (time === "none") !== /u=/.test(result) &&
    (time === "none") !== /touching/.test(lastCaption(frames)) &&
    /edges/.test(setting) === /edge|coplanar|collinear/.test(example),
  guessing: ({ tracking, missed, never, setting }) =>
    tracking ? never === missed : never < missed && /forget/.test(setting),
  "way-out": ({ method, pushes, setting }) =>
    (method === "penalty") === /nearest/.test(setting) && (method === "penalty" || !/down/.test(pushes)),
  stack({ method, used, worst, frames }) {
    const caption = lastCaption(frames);
    // The first iteration of conjugate gradients lifts the whole stack off the floor.
    const wanted = worst < 5e-4 ? /is right/ : method === "volino-global" ? /too wide/ : /too small/;
    return wanted.test(caption) && caption.startsWith(`Iteration ${used.toLocaleString("en")}.`);
  },
  corrections: ({ third, chart }) => chart.series[0].points[3][1] === third,
  friction: ({ angle, steepest, acceleration, result }) =>
    /stays/.test(result) === angle < steepest && acceleration > 0.01 === angle > steepest,
  impacts({ first, second, third, energy, frames }) {
    const balls = frames.at(-1).marks.find(({ kind }) => kind === "dots");
    const gaps = balls.points.map(([x, y], i, all) => Math.hypot(x - all[(i + 1) % 3][0], y - all[(i + 1) % 3][1]));
    return near(first ** 2 + second ** 2 + third ** 2, energy) && Math.min(...gaps) > 1.999 * balls.radius;
  },
  "safe-side"({ method, end, least, iterations, verdict, frames }) {
    const [, name, gap] = /^(.*): the gap is (.*) m/.exec(lastCaption(frames).replace("−", "-"));
    return (
      name === (method === "frozen-zones" ? "Frozen" : `Iterate ${iterations}`) &&
      near(Number(gap), end, 1e-3) &&
      least < 0 === (method === "augmented-lagrangian") &&
      end < 0 === /failed/.test(verdict)
    );
  },
  "letting-go": ({ method, velocity, dt, after, gap, setting, result }) =>
    near(gap, 0.01 + after * dt) &&
    /λ/.test(result) === (method === "qp-collide") &&
    setting.replace("−", "-").includes(`${velocity} m/s`),
  guarantee: ({ verdict, moved, short, velocity, dt, result }) =>
    verdict === "accepted" ? near(moved, velocity * dt) && short < 0 : moved === 0 && short > 0 && !/m\/s/.test(result),
  untangling: ({ chart }) =>
    chart.series[0].points.every(([, length], i, all) => i === 0 || length <= all[i - 1][1] + 1e-9),
};

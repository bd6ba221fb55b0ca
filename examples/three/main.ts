const examples = {
  drape: () => import("./drape.ts"),
  flag: () => import("./flag.ts"),
  curtain: () => import("./curtain.ts"),
  cape: () => import("./cape.ts"),
};
const name = location.search.slice(1);
void examples[Object.hasOwn(examples, name) ? (name as keyof typeof examples) : "drape"]();

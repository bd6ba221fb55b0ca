const examples = {
  drape: () => import("./drape.ts"),
  flag: () => import("./flag.ts"),
  curtain: () => import("./curtain.ts"),
  cape: () => import("./cape.ts"),
  hammock: () => import("./hammock.ts"),
};
const asked = location.search.slice(1);
void examples[Object.hasOwn(examples, asked) ? (asked as keyof typeof examples) : "drape"]();

// Makes dist/pleat-check.mjs: the checking command with the exercises and QuickJS inside it.
import { defineConfig } from "vite";
import { readExercises } from "../tools/exercises.ts";
import { virtualModule } from "../tools/virtual.ts";

export default defineConfig({
  plugins: [virtualModule("exercises", () => ({ exercises: readExercises() }))],
  build: {
    emptyOutDir: false,
    // A library has its assets inlined, and so takes QuickJS's build for browsers, which never touches a file.
    lib: { entry: "checker/main.ts", formats: ["es"], fileName: () => "pleat-check.mjs" },
    rolldownOptions: { external: [/^node:/], output: { codeSplitting: false } },
  },
});

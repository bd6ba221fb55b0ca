import { expose } from "comlink";
import { loadModule } from "../src/engine/engine.ts";
import { Host } from "./host.ts";

expose(new Host(loadModule()));

import { expose } from "comlink";
import { loadModule } from "../src/sim/engine.ts";
import { Host } from "./host.ts";

expose(new Host(loadModule()));

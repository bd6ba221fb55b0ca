// Firefox and WebKit need a display even to draw off screen, which is why `npm run test:engines` starts Xvfb.
import { spawn } from "node:child_process";
import puppeteer from "puppeteer-core";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { findProgram, isolatedHost } from "../../tools/browser.ts";
import { plainHost, serve } from "../support/hosts.ts";

const [isolated, plain] = await Promise.all([isolatedHost(), plainHost()]);
afterAll(() => Promise.all([isolated.close(), plain.close()]));

async function firefox() {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", "firefox", "firefox-esr"),
    extraPrefsFirefox: { "webgl.force-enabled": true },
    defaultViewport: { width: 360, height: 480 },
    timeout: 120_000,
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  return { open: (url) => page.goto(url, { timeout: 120_000 }), evaluate: (code) => page.evaluate(code) };
}

async function webkit() {
  const vacant = await serve(() => {});
  await vacant.close();
  const driver = spawn(findProgram("WEBKIT_DRIVER", "WebKitWebDriver"), [`--port=${new URL(vacant.url).port}`], {
    env: { ...process.env, JSC_useSharedArrayBuffer: "1" },
    stdio: "ignore",
  });
  let session = "session";
  const call = async (path, body, method = "POST") => {
    const { value } = await (await fetch(vacant.url + session + path, { method, body: JSON.stringify(body) })).json();
    if (value?.error) throw new Error(`${value.error}: ${value.message}`);
    return value;
  };
  onTestFinished(() => call("", undefined, "DELETE").finally(() => driver.kill()));
  await expect.poll(async () => (await fetch(`${vacant.url}status`)).ok).toBe(true);
  session += `/${(await call("", { capabilities: {} })).sessionId}`;
  await call("/window/rect", { width: 450, height: 520 });
  return {
    open: (url) => call("/url", { url }),
    reload: () => call("/refresh", {}),
    evaluate: (code) => call("/execute/sync", { script: `return ${code}`, args: [] }),
  };
}

const STATUS = `({ ...document.querySelector("[data-status]")?.dataset, alert: document.querySelector("[role=alert]")?.innerText })`;

async function playsTo(tab, frame, transport) {
  const played = async () => {
    const status = await tab.evaluate(STATUS);
    return { ...status, reached: Number(status.frame) >= frame };
  };
  await expect.poll(played).toMatchObject({ reached: true, view: "drape", transport, crossings: "0", alert: "" });
}

test.each([
  ["Firefox", firefox],
  ["WebKit", webkit],
])("%s plays a scene with and without isolation", async (_, launch) => {
  const tab = await launch();
  await tab.open(`${isolated.url}#/scene/drape`);
  await playsTo(tab, 60, "shared");
  await tab.open(`${plain.url}#/scene/drape`);
  await playsTo(tab, 60, "copied");
});

test("WebKit starts a 64 × 64 sheet after each of 20 reloads", async () => {
  const tab = await webkit();
  await tab.open(`${isolated.url}#/scene/drape`);
  for (let reload = 0; reload < 20; reload++) {
    await tab.evaluate("(globalThis.stale = true)");
    await tab.reload();
    expect(await tab.evaluate("'stale' in globalThis")).toBe(false);
    await playsTo(tab, 1, "shared");
  }
});

// Firefox and WebKit need a display even to draw off screen, which is why `npm run test:engines` starts Xvfb.
import { spawn } from "node:child_process";
import puppeteer from "puppeteer-core";
import { expect, onTestFinished } from "vitest";
import { findProgram } from "../../tools/browser.ts";
import { serve } from "./hosts.ts";

const PATIENCE_MS = 280_000;

export async function firefox() {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findProgram("FIREFOX", "firefox", "firefox-esr"),
    extraPrefsFirefox: { "webgl.force-enabled": true },
    defaultViewport: { width: 360, height: 480 },
    timeout: PATIENCE_MS,
    protocolTimeout: PATIENCE_MS,
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  const open = (url) => page.goto(url, { timeout: PATIENCE_MS });
  return {
    open,
    async openSized(url, size) {
      await open("about:blank");
      await page.setViewport(size);
      await open(url);
    },
    evaluate: (code) => page.evaluate(code),
    screenshot: () => page.screenshot(),
  };
}

export async function webkit() {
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
  await call("/timeouts", { script: PATIENCE_MS });
  await call("/window/rect", { width: 450, height: 520 });
  return {
    open: (url) => call("/url", { url }),
    // Its window cannot be as narrow as a phone, so a frame has the size.
    async openSized(url, { width, height }) {
      const holder = await serve((_, response) => {
        response.setHeader("Content-Type", "text/html");
        response.end(`<body style="margin: 0"><iframe src="${url}" width=${width} height=${height} frameborder=0>`);
      });
      onTestFinished(() => holder.close());
      await call("/window/rect", { width: width + 100, height: height + 100 });
      await call("/url", { url: holder.url });
      await call("/frame", { id: 0 });
    },
    reload: () => call("/refresh", {}),
    evaluate: (code) => call("/execute/sync", { script: `return ${code}`, args: [] }),
    screenshot: async () => Buffer.from(await call("/screenshot", undefined, "GET"), "base64"),
  };
}

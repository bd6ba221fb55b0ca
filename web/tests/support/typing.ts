import type { Page } from "playwright-core";

/** Replaces all that the editor holds, as a paste does. */
export async function writeCode(page: Page, code: string): Promise<void> {
  await page.getByLabel("Your code").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(code);
}

export async function dropText(page: Page, name: string, text: string, onto = "main"): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ([own, content]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], own));
      return transfer;
    },
    [name, text],
  );
  await page.locator(onto).dispatchEvent("drop", { dataTransfer });
}

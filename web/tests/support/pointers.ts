// Ways to press on the picture. Places are in CSS pixels of the window.

export function mouse(page) {
  return {
    down: (x, y) => page.mouse.move(x, y).then(() => page.mouse.down()),
    move: (x, y) => page.mouse.move(x, y, { steps: 3 }),
    up: () => page.mouse.up(),
    tap: (x, y) => page.mouse.click(x, y),
    press: (locator) => locator.click(),
  };
}

export async function finger(page) {
  const session = await page.context().newCDPSession(page);
  const touch = (type, ...touchPoints) => session.send("Input.dispatchTouchEvent", { type, touchPoints });
  return {
    down: (x, y) => touch("touchStart", { x, y }),
    move: (x, y) => touch("touchMove", { x, y }),
    up: () => touch("touchEnd"),
    tap: (x, y) => page.touchscreen.tap(x, y),
    press: (locator) => locator.tap(),
  };
}

export async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** The crosshair, which comes within 6 px of a place. */
export function keys(page) {
  const move = async (x, y) => {
    await page.locator("canvas[tabindex]").focus();
    for (const key of ["Left", "Right"]) await page.keyboard.press(`Shift+Arrow${key}`);
    const now = await centreOf(page.locator(".crosshair"));
    for (const [way, less, more] of [
      [x - now.x, "Left", "Right"],
      [y - now.y, "Up", "Down"],
    ]) {
      for (let left = Math.round(Math.abs(way) / 12); left > 0; left--)
        await page.keyboard.press(`Shift+Arrow${way < 0 ? less : more}`);
    }
  };
  const down = (x, y) => move(x, y).then(() => page.keyboard.press("Enter"));
  return { down, move, up: () => page.keyboard.press("Enter"), tap: down, press: (locator) => locator.press("Enter") };
}

export const TOUCH = { hasTouch: true, isMobile: true };

// Functions that run inside the page, in any of the three browsers.

/**
 * Presses the forward button from the first lesson to the end of the last. Gives the ids that it met, and each step at
 * which something failed, was left blank or did not fit. With `mustFit`, no step's words may need scrolling.
 */
export async function tourLessons(mustFit) {
  const find = (selector) => document.querySelector(selector);
  const refresh = () => new Promise((resolve) => setTimeout(resolve, 10));
  const [ids, faults] = [new Set(), []];
  while (!find(".syllabus")) {
    while (!find('.figures[aria-busy="false"], .fault')) await refresh();
    while (find(".sketch.waiting:empty")) await refresh();
    await refresh();
    const place = `${location.hash}, ${find(".story nav span").textContent}`;
    const [root, words] = [document.documentElement, find(".words")];
    const problems = {
      [find(".fault")?.textContent]: find(".fault"),
      "a number is missing": /\{\{|@|NaN|undefined|Infinity/.test(find("main").textContent),
      "the picture is empty": !find(".sketch svg path, .sketch canvas"),
      "the page is too wide": root.scrollWidth > root.clientWidth,
      "the words do not fit": mustFit && words.scrollHeight > words.clientHeight + 2,
    };
    for (const [problem, found] of Object.entries(problems)) if (found) faults.push(`${place}: ${problem}`);
    ids.add(find("[data-status]")?.dataset.view);
    const shown = find(".story nav span").textContent;
    find(".onwards").click();
    while (find(".story nav span")?.textContent === shown) await refresh();
  }
  return { ids: [...ids], faults };
}

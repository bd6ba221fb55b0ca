const COLUMNS = ["file", "student", "exercise", "passed", "checks", "failed", "message"] as const;

export type Row = Partial<Record<(typeof COLUMNS)[number], string | number>>;

/** A spreadsheet takes text that starts with one of =+-@ for a formula, even in quotes. An apostrophe prevents that. */
function cellOf(value: string | number = ""): string {
  if (typeof value === "number") return String(value);
  // Control characters could also steer the terminal that shows the table.
  const text = value.replace(/[\p{Cc}\u2028\u2029]+/gu, " ").trim();
  // Where the list separator is a semicolon, a spreadsheet starts a new cell after each.
  return `"${text.replace(/(^|;[\s"]*)(?=[=+\-@＝＋－＠])/g, "$1'").replaceAll('"', '""')}"`;
}

/** With a byte order mark, without which Excel garbles accented names. */
export function toCsv(rows: Row[]): string {
  const lines = [COLUMNS, ...rows.map((row) => COLUMNS.map((column) => cellOf(row[column])))];
  return `\uFEFF${lines.map((cells) => `${cells.join(",")}\r\n`).join("")}`;
}

// Students' work in the browser's storage. compatibility/0.2/storage.json freezes the keys.

export const STUDENT_KEY = "pleat.student";
export const codeKey = (id: string): string => `pleat.code.${id}`;
/** Holds "yes" while the stored code is one that has passed every check. */
export const passedKey = (id: string): string => `pleat.passed.${id}`;

/** What the browser would not store, as in a sandboxed frame or on a full disk, lasts as long as the page. */
const unstored = new Map<string, string>();

export function recall(key: string): string | null {
  try {
    return unstored.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** Says whether it will outlast the page. */
export function keep(key: string, value: string): boolean {
  try {
    localStorage.setItem(key, value);
    unstored.delete(key);
    return true;
  } catch {
    unstored.set(key, value);
    return false;
  }
}

import type { JSX } from "preact";

interface Props {
  label: string;
  value: string;
  /** The text for each value. */
  options: Record<string, string>;
  disabled?: boolean;
  choose(value: string): void;
}

/** A list to choose from. It goes on showing `value` until a choice has taken effect, since one may be refused. */
export function Choice({ label, value, options, disabled, choose }: Props): JSX.Element {
  return (
    <select
      aria-label={label}
      value={value}
      disabled={disabled}
      onChange={({ currentTarget }) => {
        const wanted = currentTarget.value;
        currentTarget.value = value;
        choose(wanted);
      }}
    >
      {Object.entries(options).map(([key, text]) => (
        <option key={key} value={key}>
          {text}
        </option>
      ))}
    </select>
  );
}

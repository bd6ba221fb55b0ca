// The tray of settings.
import type { JSX } from "preact";
import { Choice } from "../../../components/choice.tsx";
import { Icon } from "../../../components/icon.tsx";
import type { Player } from "../player.ts";
import { FABRIC_CHOICES } from "./settings.ts";
import type { Workshop } from "./workshop.ts";

const SLIDERS = [
  { key: "wind", label: "Wind", most: 20, step: 0.5, decimals: 1, unit: " m/s" },
  { key: "gravity", label: "Gravity", most: 20, step: 0.5, decimals: 1, unit: " m/s²" },
  { key: "friction", label: "Friction", most: 1, step: 0.05, decimals: 2, unit: "" },
] as const;

export function Adjust({ player, workshop }: { player: Player; workshop: Workshop }): JSX.Element {
  const settings = workshop.settings.value;
  const hasCloth = workshop.cloths.length > 0;
  const { dressing } = player;
  const onPicture = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    if (input.files?.[0]) player.attempt(dressing.usePicture(input.files[0]));
    input.value = "";
  };
  return (
    <fieldset class="adjust" aria-label="Settings">
      {/* biome-ignore lint/a11y/noLabelWithoutControl: a Choice is a select. */}
      <label>
        Fabric
        <Choice
          label="Fabric"
          value={settings.fabric}
          options={FABRIC_CHOICES}
          disabled={!hasCloth}
          choose={(fabric) => workshop.choose({ fabric })}
        />
      </label>
      {SLIDERS.map(({ key, label, most, step, decimals, unit }) => (
        <label key={key}>
          {label}
          <span>{settings[key].toFixed(decimals) + unit}</span>
          <input
            type="range"
            aria-label={label}
            min={0}
            max={most}
            step={step}
            value={settings[key]}
            onInput={({ currentTarget }) => workshop.choose({ [key]: currentTarget.valueAsNumber })}
          />
        </label>
      ))}
      <div>
        {hasCloth && (
          <label class="open" title="You can also drop one on the page. It stays on your machine.">
            <Icon name="picture" />
            Your picture
            <input type="file" accept="image/*" onChange={onPicture} />
          </label>
        )}
        {dressing.picture.value && (
          <button type="button" onClick={() => player.attempt(dressing.usePicture(null))}>
            Take it off
          </button>
        )}
        {Object.keys(workshop.chosen.value).length > 0 && (
          <button type="button" onClick={() => workshop.restoreSettings()}>
            Defaults
          </button>
        )}
      </div>
    </fieldset>
  );
}

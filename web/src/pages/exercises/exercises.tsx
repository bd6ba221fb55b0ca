import { exercises } from "virtual:exercises";
import type { JSX } from "preact";
import { ListPage } from "../../components/list-page.tsx";
import { Share } from "../../components/share.tsx";
import { hashOf, type PageProps } from "../../lib/route.ts";
import { OwnFileOffer } from "../lessons/own-offer.tsx";
import { ExercisePage } from "./exercise-page.tsx";
import { codeKey, passedKey, recall } from "./store.ts";

export function Page({ route }: PageProps): JSX.Element {
  const wanted = /^\/exercise\/(.+)/.exec(route.path)?.[1];
  const index = exercises.findIndex(({ id }) => id === wanted);
  if (index >= 0) {
    const [exercise, next] = exercises.slice(index);
    return (
      <ExercisePage key={route} exercise={exercise} storageKey={exercise.id} hash={hashOf(route.path)} next={next} />
    );
  }
  return (
    <ListPage
      title="Exercises"
      buttons={<Share hash={() => hashOf("/exercises")} needsOrigin />}
      fault={wanted && `There is no exercise called ${wanted}. These are all of them.`}
    >
      <p>
        Write the methods yourself, in JavaScript. Each is checked here in your browser, and then runs in the lab beside
        the built-in one. Your work stays on this machine until you save it and hand it in.
      </p>
      <ol class="exercise-list">
        {exercises.map(({ id, title, functions }) => (
          <li key={id}>
            <a href={hashOf(`/exercise/${id}`)}>{title}</a>
            <code>{functions.join(", ")}</code>
            <span>{recall(passedKey(id)) ? "✓ Passed" : recall(codeKey(id)) !== null && "Started"}</span>
          </li>
        ))}
      </ol>
      <OwnFileOffer kind="exercise" />
    </ListPage>
  );
}

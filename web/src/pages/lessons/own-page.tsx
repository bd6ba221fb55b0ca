// `#/lesson?src=URL`, and a file that has been dropped: a lecturer's own lesson or exercise, read in the page.
import "virtual:wide-math-font.css";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ListPage } from "../../components/list-page.tsx";
import { downloadError, isWorthRetrying, messageOf } from "../../engine/protocol.ts";
import { hashOf, type PageProps } from "../../lib/route.ts";
import { isExercise, parseExercise } from "../exercises/exercise-file.ts";
import { parseLesson } from "./lesson-file.ts";
import { LessonPage } from "./lesson-page.tsx";
import { OwnFileOffer } from "./own-offer.tsx";
import { ownFileOf, withScene } from "./own-source.ts";
import "./lessons.css";

async function pageOf(query: URLSearchParams): Promise<JSX.Element> {
  const file = await ownFileOf(query);
  const address = Object.fromEntries([...query].filter(([key]) => key === "src" || key === "file"));
  try {
    if (!isExercise(file.text)) {
      const lesson = await withScene(parseLesson(file.name, file.text), file);
      return <LessonPage lesson={{ ...lesson, address }} query={query} />;
    }
    const exercise = parseExercise(file.name, file.text);
    const { ExercisePage } = await import("../exercises/exercise-page.tsx").catch((cause: unknown) => {
      throw downloadError("The editor could not be downloaded", cause);
    });
    // Its work is kept apart, so that a file cannot take the place of a built-in exercise's.
    return <ExercisePage exercise={exercise} storageKey={`own.${exercise.id}`} hash={hashOf("/lesson", address)} />;
  } catch (cause) {
    throw new Error(`${file.name}: ${messageOf(cause)}`);
  }
}

export function Page({ route }: PageProps): JSX.Element {
  return <OwnPage key={route} query={route.query} />;
}

function OwnPage({ query }: { query: URLSearchParams }): JSX.Element {
  const [outcome, setOutcome] = useState<JSX.Element | string>("");
  useEffect(() => void pageOf(query).then(setOutcome, (error: unknown) => setOutcome(messageOf(error))), [query]);
  if (typeof outcome !== "string") return outcome;
  return (
    <ListPage
      title="Your own lesson"
      fault={
        outcome && (
          <>
            {outcome} {isWorthRetrying(outcome) && <a href={location.hash}>Try again</a>}
          </>
        )
      }
    >
      {outcome ? <OwnFileOffer kind="file" /> : <p>Opening…</p>}
    </ListPage>
  );
}

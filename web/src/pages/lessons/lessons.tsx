import { lessons } from "virtual:lessons";
import type { JSX } from "preact";
import { ListPage } from "../../components/list-page.tsx";
import { Share } from "../../components/share.tsx";
import { hashOf, type PageProps } from "../../lib/route.ts";
import { numberOf } from "./lesson.ts";
import { LessonPage } from "./lesson-page.tsx";
import { OwnFileOffer } from "./own-offer.tsx";
import "./lessons.css";

export function Page({ route }: PageProps): JSX.Element {
  const wanted = /^\/lesson\/(.+)/.exec(route.path)?.[1];
  const index = lessons.findIndex(({ id, number }) => wanted === id || wanted === String(number));
  if (index >= 0) {
    const [previous, lesson, next] = [-1, 0, 1].map((by) => lessons[index + by]);
    return <LessonPage key={route} lesson={lesson} previous={previous} next={next} query={route.query} />;
  }
  return (
    <ListPage
      title="Lessons"
      buttons={<Share hash={() => hashOf("/lessons")} />}
      fault={wanted && `There is no lesson called ${wanted}. These are all of them.`}
    >
      <p>
        Five lectures on physics-based animation. Each lesson asks you to predict, and then runs the method itself, here
        in your browser.
      </p>
      <div class="lectures">
        {[...new Set(lessons.map(({ lecture }) => lecture))].map((lecture) => (
          <section key={lecture}>
            <h2>{lecture}</h2>
            <ol>
              {lessons
                .filter((lesson) => lesson.lecture === lecture)
                .map((lesson) => (
                  <li key={lesson.id} style={{ listStyleType: `"${numberOf(lesson)}"` }}>
                    <a href={hashOf(`/lesson/${lesson.id}`)}>{lesson.title}</a>
                  </li>
                ))}
            </ol>
          </section>
        ))}
      </div>
      <OwnFileOffer kind="lesson" />
    </ListPage>
  );
}

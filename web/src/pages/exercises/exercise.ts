/** An exercise as `exercise-file.ts` reads it. */
export interface Exercise {
  /** Names it in its address, and in a file of saved work. */
  id: string;
  title: string;
  source: string;
  /** HTML. */
  task: string;
  starter: string;
  /** JavaScript, whose lines are numbered as in the exercise's file. */
  checks: string;
  /** The student's functions that the checks may call. */
  functions: string[];
  /** Where the code can run beside the built-in method. `text` is a scene that the site does not have. */
  lab?: { scene: string; text?: string; solver: object };
}

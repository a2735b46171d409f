/** Long work that pauses often, so that a server can let other requests in between. */
export type Steps<Result> = Generator<void, Result>;

/** Runs the work without pausing. */
export function finish<Result>(steps: Steps<Result>): Result {
  let step = steps.next();
  while (!step.done) step = steps.next();
  return step.value;
}

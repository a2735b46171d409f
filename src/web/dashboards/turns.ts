/** A browser opens six connections to a server. One stays free, so that slow queries hold up no edit or chart. */
const MOST_AT_ONCE = 5;

const waiting: (() => void)[] = [];
let running = 0;

export async function inTurn<Answer>(request: () => Promise<Answer>): Promise<Answer> {
  if (running < MOST_AT_ONCE) running++;
  else await new Promise<void>((resolve) => waiting.push(resolve));
  try {
    return await request();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}

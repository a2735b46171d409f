// Answers to the aggregations that charts ask for. A result never changes, so neither do they.
import type { Aggregated } from '../../common/charts/aggregated.ts';
import { hasConditions } from '../../common/results/conditions.ts';
import type { Aggregation } from '../../common/results/views.ts';

const MAX_LENGTH = 8_000_000;
const MAX_LENGTH_A_RESULT = 200_000;

export interface KnownAggregate {
  aggregation: Aggregation;
  answer: Aggregated;
}

/** JSON: answers by their aggregation, the oldest first. */
type Answers = Map<string, string>;

/** Checks no access: the caller has, before each call. */
export class Aggregates {
  /** The result that was used longest ago is first. */
  readonly #results = new Map<string, Answers>();
  readonly #flights = new Map<string, Promise<unknown>>();
  #length = 0;

  /** Those who ask together share one computation. If that fails or is cancelled, the next takes over. */
  async get(
    resultId: string,
    aggregation: Aggregation,
    compute: () => Promise<Aggregated>,
  ): Promise<Aggregated> {
    // What someone filters by is their own business.
    if (hasConditions(aggregation)) return compute();
    const asked = JSON.stringify(aggregation);
    const name = resultId + asked;
    while (this.#flights.has(name)) await Promise.allSettled([this.#flights.get(name)]);
    const known = this.#use(resultId)?.get(asked);
    if (known) return JSON.parse(known);
    const flight = compute()
      .then((answer) => {
        this.#keep(resultId, asked, JSON.stringify(answer));
        return answer;
      })
      .finally(() => this.#flights.delete(name));
    this.#flights.set(name, flight);
    return flight;
  }

  of(resultId: string): KnownAggregate[] {
    return [...(this.#use(resultId) ?? [])].map(([asked, answer]) => ({
      aggregation: JSON.parse(asked),
      answer: JSON.parse(answer),
    }));
  }

  #use(resultId: string): Answers | undefined {
    const answers = this.#results.get(resultId);
    if (answers && this.#results.delete(resultId)) this.#results.set(resultId, answers);
    return answers;
  }

  #keep(resultId: string, asked: string, answer: string): void {
    const answers: Answers = this.#results.get(resultId) ?? new Map();
    this.#length -= lengthOf(answers);
    answers.set(asked, answer);
    for (const oldest of answers.keys()) if (lengthOf(answers) > MAX_LENGTH_A_RESULT) answers.delete(oldest);
    this.#length += lengthOf(answers);
    if (answers.size > 0) this.#results.set(resultId, answers);
    for (const [id, oldest] of this.#results) {
      if (this.#length <= MAX_LENGTH) break;
      this.#results.delete(id);
      this.#length -= lengthOf(oldest);
    }
  }
}

function lengthOf(answers: Answers): number {
  return [...answers].reduce((sum, [asked, answer]) => sum + asked.length + answer.length, 0);
}

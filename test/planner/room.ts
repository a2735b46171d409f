import type { Person } from '../support/people.ts';

/** A new document, and short ways to talk to its Planner. */
export async function startRoom({ api }: Person, markdown = 'Use a cache.\n') {
  const { id } = await api.documents.create({ name: 'Plan', markdown });
  const answers = async () =>
    (await api.chat.list({ id })).items.filter(({ assistant }) => assistant).reverse();
  return {
    id,
    answers,
    turns: async () => (await api.planner.turns({ id })).items,
    /** All that the Planner has said, once it has no more to do. */
    async settled() {
      await api.planner.turns({ id, wait: true });
      return (await answers()).map(({ body }) => body);
    },
  };
}

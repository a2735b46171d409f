import { readFileSync } from 'node:fs';
import { clientOf, type Person } from '../support/people.ts';

/** A PNG. Each `variant` has another name. */
export function image(variant = 0) {
  const icon = readFileSync(`${import.meta.dirname}/../../src/web/public/icon-192.png`);
  return Buffer.concat([icon, Buffer.alloc(variant)]);
}

/** Someone who is not signed in, and holds a link. */
export function visitorOf(link: { url: string | null }) {
  const { origin, hash } = new URL(link.url as string);
  const token = hash.slice(1);
  const { visits } = clientOf(origin);
  let seen = '';

  /** Keeps every byte of the answer, whether or not it is a refusal. */
  async function post(verb: string, input = {}) {
    const response = await fetch(`${origin}/api/v1/public/${verb}`, {
      method: 'POST',
      body: JSON.stringify({ token, ...input }),
    });
    const text = await response.text();
    seen += `${JSON.stringify([...response.headers])}\n${text}\n`;
    const isJson = response.headers.get('content-type')?.includes('json');
    return { status: response.status, body: isJson ? JSON.parse(text) : undefined };
  }

  /** Reads a result in every way that there is, by each place and by these names. */
  async function tryEverything(id: string, names: string[]) {
    const count = [{ fn: 'count' }];
    await post('rows', { id });
    await post('pivot', { id });
    for (const column of [...names.keys(), ...names, 'no such column']) {
      await post('rows', { id, sort: [{ column }], filters: [{ column, op: 'gt', value: '?' }] });
      for (const asked of [
        { x: column, measures: count },
        { x: column, sample: true, measures: [] },
        { by: [column], measures: count },
        { series: column, measures: count },
        { measures: [{ fn: 'max', column }] },
      ])
        await post('aggregate', { id, ...asked });
    }
  }

  return {
    token,
    post,
    tryEverything,
    seen: () => seen,
    open: () => visits.open({ token }),
    aggregate: (id, asked) => visits.aggregate({ token, id, ...asked }),
  };
}

export async function notebookWithResults({ api }: Person, cells, more = {}) {
  const notebook = await api.notebooks.create({ name: 'Figures', cells, ...more });
  await api.notebooks.run({ id: notebook.id });
  return notebook;
}

/** What would tell a visitor who works here. */
export function tracesOf(...people: Person[]) {
  return people.flatMap(({ id, name, email, org, homeFolderId }) => [id, name, email, org.id, homeFolderId]);
}

export function found(secrets: string[], text: string) {
  return secrets.filter((secret) => text.includes(secret));
}

export const STAFF = `select * from (values ('North', 'secret-ann', 70001), ('North', 'secret-bob', 9999), ('South', 'secret-cy', 50003),
  ('South', 'secret-di', 9997)) as staff (region, secret_person, pay)`;
export const STAFF_COLUMNS = ['region', 'secret_person', 'pay'];
export const BY_REGION = {
  type: 'bar',
  x: 'region',
  y: [{ fn: 'sum', column: 'pay' }],
  parent: 'secret_person',
};
export const ONE_PERSONS_PAY = /\b(70001|50003|9999|9997)\b/;

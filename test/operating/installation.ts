import { expect } from 'vitest';
import { clientOf } from '../support/people.ts';

async function listed(api) {
  const { items } = await api.resources.list({ view: 'all', limit: 500 });
  return { items, idOf: (type) => items.find((resource) => resource.type === type).id };
}

/** Something from the store, a blob, a room, a repository and a sealed value. */
export async function contentsOf(api) {
  const { items, idOf } = await listed(api);
  const outputs = (await api.notebooks.outputs({ id: idOf('notebook') })).items;
  return {
    names: items.map(({ name }) => name).sort(),
    rows: await api.results.rows({ id: outputs.find(({ result }) => result).result.id, limit: 5 }),
    widgets: (await api.dashboards.refresh({ id: idOf('dashboard') })).items.map(
      ({ result }) => result.rowCount,
    ),
    text: await (await api.documents.export({ id: idOf('document') })).text(),
    commits: await api.workspaces.commits({ id: idOf('workspace') }),
    variables: await api.variables.list({ id: idOf('workspace') }),
  };
}

/** Fills a server with the sample and more, and returns a check that another server has it all. */
export async function fill({ api, token }) {
  await api.samples.create({});
  const { idOf } = await listed(api);
  await api.notebooks.run({ id: idOf('notebook') });
  await api.variables.set({ id: idOf('workspace'), name: 'KEPT', value: 'sealed' });
  const contents = await contentsOf(api);
  return {
    idOf,
    contents,
    expectIn: async (server) => expect(await contentsOf(clientOf(server.url, token))).toEqual(contents),
  };
}

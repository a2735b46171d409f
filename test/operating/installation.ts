import { expect } from 'vitest';
import { clientOf } from '../support/people.ts';

/** Fills a server with some of everything, and returns a check that another server has it all. */
export async function fill(admin) {
  const { api } = admin;
  await api.samples.create({});
  const listed = (await api.resources.list({ view: 'all', limit: 500 })).items;
  const idOf = (type) => listed.find((resource) => resource.type === type).id;
  await api.notebooks.run({ id: idOf('notebook') });
  await api.variables.set({ id: idOf('workspace'), name: 'KEPT', value: 'sealed' });
  const read = async (api) => {
    const [output] = (await api.notebooks.outputs({ id: idOf('notebook') })).items.filter(
      ({ result }) => result,
    );
    return {
      names: (await api.resources.list({ view: 'all', limit: 500 })).items.map(({ name }) => name).sort(),
      rows: await api.results.rows({ id: output.result.id }),
      text: await (await api.documents.export({ id: idOf('document') })).text(),
      commits: await api.workspaces.commits({ id: idOf('workspace') }),
      variables: await api.variables.list({ id: idOf('workspace') }),
    };
  };
  const before = await read(api);
  expect(before.rows.total).toBeGreaterThan(0);
  return {
    idOf,
    expectIn: async (server) => expect(await read(clientOf(server.url, admin.token))).toEqual(before),
  };
}

// A server with the three places, and short ways to read and write in each.
import { join } from 'node:path';
import type { FilePlace } from '../../src/common/operations/files.ts';
import { addMember, firstAdmin, type Person } from '../support/people.ts';
import { type SpawnedServer, spawnServer } from '../support/servers.ts';

export async function startWorld() {
  const server = await spawnServer();
  const admin = await firstAdmin(server);
  return { server, admin, owner: await addMember(admin) };
}

export type World = Awaited<ReturnType<typeof startWorld>>;

export function homeOnDisk(server: SpawnedServer, person: Person) {
  return join(server.dataDir, 'homes', person.id);
}

export function filesOf({ api: { files } }: Person, place: FilePlace = {}) {
  return {
    put: (path: string, body: string | Buffer, more = {}) =>
      files.upload({ ...place, path, ...more }, { body }),
    many: (body: string, more = {}) => files.uploadMany({ ...place, ...more }, { body }),
    get: (path: string) => files.get({ ...place, path }),
    download: (path: string) => files.download({ ...place, path }),
    text: async (path: string) => (await files.download({ ...place, path })).text(),
    list: (path = '', more = {}) => files.list({ ...place, path, ...more }),
    names: async (path = '') => (await files.list({ ...place, path })).items.map((entry) => entry.path),
    folder: (path: string) => files.createFolder({ ...place, path }),
    move: (path: string, to: string, more = {}) => files.move({ ...place, path, to, ...more }),
    delete: (path: string, more = {}) => files.delete({ ...place, path, ...more }),
  };
}

/** The error's code and message, or `done`. */
export function outcomeOf(call: Promise<unknown>): Promise<string> {
  return call.then(
    () => 'done',
    (error) => `${error.code}: ${error.message}`,
  );
}

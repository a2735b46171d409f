// Saves a data directory as this build writes it, for every later release to open. An existing one is never made again.
//   npx tsx test/operating/make-fixture.ts NAME
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { backUp } from '../../src/server/index.ts';
import { firstAdmin } from '../support/people.ts';
import { startTestServer } from '../support/servers.ts';
import { fill } from './installation.ts';

const base = join(import.meta.dirname, 'fixtures', process.argv[2]);
const server = await startTestServer();
try {
  const admin = await firstAdmin(server);
  const { contents } = await fill(admin);
  await backUp(server.platform.config, `${base}.tar.gz`);
  writeFileSync(`${base}.json`, `${JSON.stringify(contents, null, 2)}\n`);
} finally {
  await server.stop();
}

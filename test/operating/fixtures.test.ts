import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { loadConfig, restoreBackup } from '../../src/server/index.ts';
import { clientOf, PASSWORD } from '../support/people.ts';
import { scratchDir } from '../support/processes.ts';
import { startTestServer } from '../support/servers.ts';
import { describeWith } from '../support/suites.ts';
import { contentsOf } from './installation.ts';

const FIXTURES = join(import.meta.dirname, 'fixtures');

describeWith(['git'], 'data that an earlier build wrote', () => {
  test.each(readdirSync(FIXTURES).filter((name) => name.endsWith('.tar.gz')))(
    '%s opens whole',
    async (name) => {
      const env = { AETHER_DATA_DIR: scratchDir('fixture') };
      await restoreBackup(loadConfig(env), join(FIXTURES, name));
      const server = await startTestServer({ env });
      onTestFinished(server.stop);
      const login = { email: 'admin@example.com', password: PASSWORD, name: 'Tests' };
      const { token } = await clientOf(server.url).auth.createToken(login);
      const saved = JSON.parse(readFileSync(join(FIXTURES, name.replace('.tar.gz', '.json')), 'utf8'));
      expect(await contentsOf(clientOf(server.url, token))).toMatchObject(saved);
    },
  );
});

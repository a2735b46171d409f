import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { programOf } from '../../scripts/conda.js';
import { VARIABLES } from '../../src/server/platform/config.ts';
import { standardImage } from '../../src/server/sandboxes/docker/standard-image.ts';
import { describeWith } from '../support/suites.ts';

const DEPLOY = join(import.meta.dirname, '../../deploy');
const read = (name: string) => readFileSync(join(DEPLOY, name), 'utf8');

test("the pods' image is made as the standard one is", () => {
  const steps = standardImage('base')
    .dockerfile.split('\n')
    .filter((line) => line.startsWith('RUN'));
  const dockerfile = read('Dockerfile').replace(/ *\\\n +/g, ' ');
  expect(steps.filter((step) => !dockerfile.includes(step))).toEqual([]);
});

test('every setting that the files name exists', () => {
  const files = readdirSync(DEPLOY, { recursive: true, encoding: 'utf8' }).filter(
    (name) => name !== 'kubernetes',
  );
  const named = files.flatMap((name) => read(name).match(/AETHER_\w+/g) ?? []);
  expect(named.length).toBeGreaterThan(4);
  expect(named.filter((name) => !VARIABLES.includes(name))).toEqual([]);
});

describeWith(['compose'], 'the Compose file', () => {
  test('is valid, and has the data directory at one path inside and out', () => {
    const options = ['--file', join(DEPLOY, 'compose.yaml'), 'config', '--format', 'json'];
    const env = { STATE_DIR: '/srv/aether' };
    const { aether } = JSON.parse(
      execFileSync(programOf('compose', 'docker-compose'), options, { env }).toString(),
    ).services;
    expect(aether.environment.AETHER_DATA_DIR).toBe('/srv/aether/data');
    expect(aether.volumes).toContainEqual(
      expect.objectContaining({ source: '/srv/aether', target: '/srv/aether' }),
    );
  });
});

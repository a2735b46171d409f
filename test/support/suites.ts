import { describe } from 'vitest';
import { lackOf, type Requirement } from './programs.ts';
import type { StoreKind } from './servers.ts';

/** A suite that needs system programs. Without them it is skipped, and its name says why. */
export function describeWith(needs: Requirement[], name: string, body: () => void) {
  const lack = lackOf(...needs);
  if (lack) describe.skip(`${name} (${lack})`, body);
  else describe(name, body);
}

/** Runs a suite once on SQLite and once on a real PostgreSQL. */
export function describeOnEachStore(
  name: string,
  body: (store: StoreKind) => void,
  needs: Requirement[] = [],
) {
  describeWith(needs, `${name}, on SQLite`, () => body('sqlite'));
  describeWith([...needs, 'postgres'], `${name}, on PostgreSQL`, () => body('postgres'));
}

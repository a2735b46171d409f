import type { Api, CallOptions } from '../../common/operations/client.ts';
import type { Pivoted } from '../../common/results/pivot.ts';
import { api } from '../api/index.ts';

type Read<Verb extends 'rows' | 'aggregate'> = (
  input: Parameters<Api['results'][Verb]>[0],
  options: CallOptions,
) => ReturnType<Api['results'][Verb]>;

/** How grids and charts get at a result's data. */
export interface ResultReader {
  rows: Read<'rows'>;
  aggregate: Read<'aggregate'>;
  pivot(input: Parameters<Api['results']['pivot']>[0], options: CallOptions): Promise<Pivoted>;
}

/** A result is read with the member's own sign-in, unless it brings another way, as on a public page. */
export interface Readable {
  reader?: ResultReader | undefined;
}

export function readerOf({ reader }: Readable): ResultReader {
  return reader ?? api.results;
}

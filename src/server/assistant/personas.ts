import { notFound } from '../../common/errors.ts';
import type { Caller } from '../platform/index.ts';
import type { Parts, Persona } from './parts.ts';

export async function findPersona(
  { personas }: Parts,
  caller: Caller,
  chat: { id: string; assistantId: string },
): Promise<Persona> {
  for (const source of personas) {
    const persona = await source(caller, chat);
    if (persona) return persona;
  }
  throw notFound('assistant');
}

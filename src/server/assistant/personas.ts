import { notFound } from '../../common/errors.ts';
import type { Caller } from '../platform/index.ts';
import { loadCatalog } from '../tools/index.ts';
import type { Parts, Persona, PersonaSource } from './parts.ts';
import { ANALYST_PROMPT } from './prompts.ts';

const ANALYST: Persona = {
  name: 'Analyst',
  prompt: ANALYST_PROMPT,
  tools: loadCatalog,
  mayAsk: true,
  mayDelegate: true,
};

export const builtInPersonas: PersonaSource = async (_, { assistantId }) =>
  assistantId === 'analyst' ? ANALYST : undefined;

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

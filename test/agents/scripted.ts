import { join } from 'node:path';
import { buildSync } from 'esbuild';
import type { TranscriptEvent } from '../../src/common/agents/events.ts';
import { until } from '../sandboxes/view.ts';
import type { Person } from '../support/people.ts';

export const ACP_COMMAND = ['node', 'acp-agent.mjs'];

/** The files of a workspace in which `ACP_COMMAND` starts the scripted agent. */
export function acpFiles() {
  const entryPoints = [join(import.meta.dirname, 'acp-agent.ts')];
  const { outputFiles } = buildSync({
    entryPoints,
    bundle: true,
    platform: 'node',
    format: 'esm',
    write: false,
  });
  return { 'acp-agent.mjs': outputFiles[0]?.text as string };
}

export async function builtIn(person: Person, name: string) {
  const { items } = await person.api.agents.list({ limit: 500 });
  return items.find((agent) => agent.builtIn && agent.name === name) as (typeof items)[number];
}

export function needing(person: Person, { id }: { id: string }, cause: string) {
  return until(async () => {
    const run = await person.api.runs.get({ id });
    return run.state === 'needs-attention' && run.attention === cause && run;
  });
}

export async function eventsOf(person: Person, { id }: { id: string }): Promise<TranscriptEvent[]> {
  return (await person.api.runs.transcript({ id })).events;
}

/** All that the agent has said. */
export async function wordsOf(person: Person, run: { id: string }) {
  return (await eventsOf(person, run)).map((event) => (event.type === 'message' ? event.text : '')).join('');
}

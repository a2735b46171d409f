// The instructions and tools of one turn.
import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type { Estimate } from '../../common/chats/events.ts';
import { type Caller, digestOf } from '../platform/index.ts';
import type { Tool } from '../tools/index.ts';
import type { Chats } from './chats.ts';
import { type Calling, questionTool } from './dialogue.ts';
import { tokensIn } from './estimates.ts';
import type { ChatRow } from './log.ts';
import type { Parts, Persona } from './parts.ts';
import { findPersona } from './personas.ts';
import { GROUND_RULES, MISSING_TOOLS, SUBAGENT_RULES } from './prompts.ts';
import { subagentTool } from './subagents.ts';

/** What stays the same from step to step. */
export interface Equipment {
  persona: Persona;
  instructions: string;
  tools: Map<string, Tool>;
  definitions: LanguageModelV3FunctionTool[];
  fixed: Pick<Estimate, 'instructions' | 'tools'>;
  /** Of the instructions and definitions. */
  digest: string;
  /** What the turn goes without, for the person. */
  notes: string[];
}

export async function equip(
  parts: Parts & { chats: Chats },
  chat: ChatRow,
  caller: Caller,
  { signal, calling }: { signal: AbortSignal; calling(): Calling },
): Promise<Equipment> {
  const persona = await findPersona(parts, caller, {
    id: chat.parent_id ?? chat.id,
    assistantId: chat.assistant_id,
  });
  const isSubagent = chat.parent_id !== null;
  const own = await persona.tools(signal);
  const outside = chat.listed ? await persona.outsideTools?.(signal) : undefined;
  signal.throwIfAborted();
  const tools = isSubagent
    ? own.filter(({ effect }) => effect === 'read')
    : [
        ...own,
        ...(outside?.tools ?? []),
        ...(persona.mayAsk ? [questionTool(parts, calling)] : []),
        ...(persona.mayDelegate ? [subagentTool(parts, parts.chats, calling)] : []),
      ];
  const instructions = [
    GROUND_RULES,
    persona.prompt,
    ...(isSubagent ? [SUBAGENT_RULES] : []),
    ...(outside?.notes.length ? [MISSING_TOOLS] : []),
  ].join('\n\n');
  const definitions = tools.map(({ name, description, inputSchema }) => ({
    type: 'function' as const,
    name,
    description,
    inputSchema: inputSchema(),
  }));
  const fixed = { instructions: tokensIn(instructions), tools: tokensIn(JSON.stringify(definitions)) };
  return {
    persona,
    instructions,
    definitions,
    fixed,
    digest: digestOf(instructions + JSON.stringify(definitions)),
    notes: outside?.notes ?? [],
    tools: new Map(tools.map((tool) => [tool.name, tool])),
  };
}

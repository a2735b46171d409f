// What an assistant is with nothing stored. A row holds only what was changed, so the rest follows each release.
import { type BuiltInId, isBuiltIn } from '../../../common/assistants/limits.ts';
import type { AssistantSettings } from '../../../common/operations/assistants.ts';
import { PLANNER_PROMPT, PLANNER_TOOL_NAMES } from '../planner-prompt.ts';
import { ANALYST_PROMPT } from '../prompts.ts';

const BLANK: AssistantSettings = {
  description: '',
  prompt: '',
  modelId: null,
  tools: null,
  timeouts: {},
  mayAsk: true,
  mayDelegate: true,
};

export const BUILT_INS: Record<BuiltInId, { name: string; settings: AssistantSettings }> = {
  analyst: {
    name: 'Analyst',
    settings: {
      ...BLANK,
      description: 'Answers questions from your data, and leaves a notebook that shows how',
      prompt: ANALYST_PROMPT,
    },
  },
  planner: {
    name: 'Planner',
    settings: {
      ...BLANK,
      description: 'Writes a plan with the team in a document, from the code and the data',
      prompt: PLANNER_PROMPT,
      tools: PLANNER_TOOL_NAMES.toSorted(),
    },
  },
};

export function defaultsOf(id: string): AssistantSettings {
  return isBuiltIn(id) ? BUILT_INS[id].settings : BLANK;
}

import type { RunMode } from '../../common/runs/states.ts';

export const MODE_VIEWS: Record<RunMode, { label: string; description: string; example: string }> = {
  interactive: {
    label: 'Interactive',
    description: 'You type in its terminal, then close it.',
    example: 'my-agent {task}',
  },
  headless: {
    label: 'Headless',
    description: 'It works alone, until it exits.',
    example: 'my-agent --print {task}',
  },
  enhanced: {
    label: 'Enhanced',
    description: 'A conversation, where you answer its requests.',
    example: 'opencode acp',
  },
};

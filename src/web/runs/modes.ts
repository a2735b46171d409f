import type { RunMode } from '../../common/runs/states.ts';

export const MODE_VIEWS: Record<RunMode, { label: string; description: string; example: string }> = {
  interactive: {
    label: 'Interactive',
    description: 'You type in its terminal, then close it.',
    example: 'claude -- {task}',
  },
  headless: {
    label: 'Headless',
    description: 'It works alone, until it exits.',
    example: 'claude --print --permission-mode acceptEdits -- {task}',
  },
};

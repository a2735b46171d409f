// An agent's troubles in words: the cause, and what a person can do.

import type { Cause } from '../../../common/agents/events.ts';
import { PROFILES, type ProfileName } from '../../../common/agents/profiles.ts';
import { withoutEscapeSequences } from '../../../common/escape-sequences.ts';
import type { AttentionCause, RunMode } from '../../../common/runs/states.ts';
import type { Problem } from '../lifecycle.ts';

const NOT_FOUND_EXIT_CODE = 127;
const MAX_DETAIL_LENGTH = 400;

export interface Subject {
  mode: RunMode;
  command: string[];
  profile: ProfileName | null;
}

function quoting(sentence: string, detail: string): string {
  const line = withoutEscapeSequences(detail)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim();
  return line ? `${sentence}: ${line.slice(0, MAX_DETAIL_LENGTH)}` : `${sentence}.`;
}

export function attentionOf(
  { mode, profile }: Subject,
  cause: Cause,
  detail: string,
): Problem & { cause: AttentionCause } {
  const known = profile && PROFILES[profile];
  const name = known?.label ?? 'The agent';
  const reply = mode === 'interactive' ? 'Reply in its terminal' : 'Send it a message';
  switch (cause) {
    case 'input':
      return {
        cause,
        message: `${name} is waiting for you.`,
        remedy: `${reply}, or close the run to publish its work.`,
      };
    case 'error':
      return {
        cause: 'input',
        message: quoting(`${name} stopped on an error`, detail),
        remedy: `${reply} to go on.`,
      };
    case 'permission':
      return {
        cause,
        message: quoting(`${name} asks for permission`, detail),
        remedy:
          mode === 'interactive'
            ? 'Answer in its terminal.'
            : 'Answer in its conversation, or with `aether runs answer`.',
      };
    case 'login': {
      const how = known ? `run \`${known.login}\`` : 'sign in to it';
      return {
        cause,
        message: quoting(`${name} is not signed in, or its login has expired`, detail),
        remedy: `As the one whose account the run uses, open your Environment's terminal and ${how}. Then send this run a message to go on.`,
      };
    }
    case 'limit':
      return {
        cause,
        message: quoting(`${name} has reached a usage limit`, detail),
        remedy:
          'Wait for the limit to reset, or raise it with the provider. Then send this run a message to go on.',
      };
    case 'silence':
      return {
        cause,
        message: `${name} has been silent for a while.`,
        remedy: 'Look at its terminal. It may be waiting for an answer.',
      };
  }
}

/** Why an agent exited with an error, if more is known than its exit code. */
export function exitProblemOf(
  { mode, command, profile }: Subject,
  exitCode: number,
  failure: string | null,
): Problem | undefined {
  if (!profile || exitCode === 0) return undefined;
  const { label } = PROFILES[profile];
  if (exitCode === NOT_FOUND_EXIT_CODE) {
    const adapter = mode === 'enhanced' && PROFILES[profile].adapter;
    return {
      message: `${adapter ? `The enhanced adapter for ${label}` : label} is not installed: \`${command[0]}\` could not be started.`,
      remedy: `Set it up on the Agents page, or with \`aether agent add ${profile}${adapter ? ' --enhanced' : ''}\`. Then relaunch this run.`,
    };
  }
  if (!failure) return undefined;
  return {
    message: quoting(`${label} stopped on an error`, failure),
    remedy: 'What it had changed is on its branch. Send it a message to go on.',
  };
}

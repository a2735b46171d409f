export const RUN_MODES = ['interactive', 'headless', 'enhanced'] as const;
export type RunMode = (typeof RUN_MODES)[number];

/** States in which a run has a sandbox, or is about to. */
export const LIVE_STATES = ['queued', 'provisioning', 'running', 'needs-attention'] as const;

export const RUN_STATES = [
  ...LIVE_STATES,
  'completed',
  'failed',
  'interrupted',
  'merged',
  'abandoned',
] as const;
export type RunState = (typeof RUN_STATES)[number];

export function isLive(state: RunState): boolean {
  return (LIVE_STATES as readonly RunState[]).includes(state);
}

/** Why a run needs a person. */
export const ATTENTION_CAUSES = ['input', 'permission', 'login', 'limit', 'silence', 'question'] as const;
export type AttentionCause = (typeof ATTENTION_CAUSES)[number];

/** What provisioning goes through, in order. A launch skips those that it does not need. */
export const LAUNCH_STEPS = ['fetching', 'image', 'checkout', 'setup', 'starting'] as const;
export type LaunchStep = (typeof LAUNCH_STEPS)[number];

/** What keeps a run queued: its workspace's budget or limit, or the cap on one member's runs or on all. */
export const QUEUE_HOLDS = ['budget', 'workspace', 'member', 'server'] as const;
export type QueueHold = (typeof QUEUE_HOLDS)[number];

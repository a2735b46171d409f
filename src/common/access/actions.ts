/** Stored entries hold actions as bits in this order, so a new action goes at the end. */
export const ACTIONS = [
  'view',
  'edit',
  'run',
  'use',
  'share',
  'delete',
  'launch',
  'steer',
  'push',
  'manage',
  'comment',
  'view_with_data',
] as const;

export type Action = (typeof ACTIONS)[number];

/** Actions that open the owner's home. Only the owner grants them; neither a parent nor admin mode does. */
export const PERSONAL_ACTIONS: readonly Action[] = ['steer'];

export const RESOURCE_TYPES = [
  'folder',
  'notebook',
  'document',
  'table',
  'connector',
  'workspace',
  'agent',
  'run',
  'chat',
  'assistant',
  'mission',
  'schedule',
  'task',
  'dashboard',
] as const;

export type ResourceType = (typeof RESOURCE_TYPES)[number];

/** What the Library lists, and so what can be moved between folders. */
export const LIBRARY_TYPES: readonly ResourceType[] = [
  'folder',
  'notebook',
  'dashboard',
  'document',
  'table',
];

export interface Preset {
  label: string;
  actions: readonly Action[];
}

const viewer: Preset = { label: 'Can view', actions: ['view'] };
const editor: Preset = { label: 'Can edit', actions: ['view', 'edit'] };
const user: Preset = { label: 'Can use', actions: ['view', 'use'] };
const commenter: Preset = { label: 'Can comment', actions: ['view', 'comment'] };
const writer: Preset = { label: 'Can edit', actions: ['view', 'comment', 'edit'] };
const runningEditor: Preset = { label: 'Can edit', actions: ['view', 'comment', 'edit', 'run'] };

function full(...actions: Action[]): Preset {
  return { label: 'Full access', actions: ['view', ...actions, 'share', 'delete'] };
}

/** The levels that the share dialog offers for each type, narrowest first. The last holds all that can be shared. */
export const PRESETS: Record<ResourceType, readonly Preset[]> = {
  folder: [viewer, commenter, runningEditor, full('comment', 'edit', 'run')],
  notebook: [
    viewer,
    commenter,
    { label: 'Can run', actions: ['view', 'run'] },
    runningEditor,
    full('comment', 'edit', 'run'),
  ],
  dashboard: [
    viewer,
    { label: 'Can view with data', actions: ['view', 'view_with_data'] },
    editor,
    full('view_with_data', 'edit'),
  ],
  document: [viewer, commenter, writer, full('comment', 'edit')],
  table: [viewer, editor, full('edit')],
  connector: [viewer, user, full('edit', 'use')],
  workspace: [
    { label: 'Viewer', actions: ['view'] },
    { label: 'Collaborator', actions: ['view', 'launch', 'push'] },
    { ...full('launch', 'push', 'manage'), label: 'Admin' },
  ],
  agent: [viewer, user, full('edit', 'use')],
  run: [viewer, { label: 'Can steer', actions: ['view', 'steer'] }, full('steer', 'manage')],
  chat: [viewer],
  assistant: [viewer, user, { label: 'Can edit', actions: ['view', 'use', 'edit'] }, full('edit', 'use')],
  mission: [viewer, { label: 'Can edit', actions: ['view', 'edit', 'launch'] }, full('edit', 'launch')],
  schedule: [],
  task: [],
};

const NEVER_SHARED: Partial<Record<ResourceType, Action[]>> = {
  // An assistant acts with its owner's rights, so nobody else may send to it, which is to `steer`.
  chat: ['edit', 'steer', 'share', 'delete'],
  schedule: ['view', 'edit', 'delete'],
  // A saved task has its workspace's sharing.
  task: ['view', 'launch', 'delete'],
};

export function shareableActions(type: ResourceType): readonly Action[] {
  return PRESETS[type].at(-1)?.actions ?? [];
}

/** The actions that mean something for a type. */
export function actionsOfType(type: ResourceType): readonly Action[] {
  return [...shareableActions(type), ...(NEVER_SHARED[type] ?? [])];
}

/** Whoever may edit may comment, on the types that have comments. */
export function withImplied(type: ResourceType, actions: Action[]): Action[] {
  const implies = actions.includes('edit') && actionsOfType(type).includes('comment');
  return implies && !actions.includes('comment') ? [...actions, 'comment'] : actions;
}

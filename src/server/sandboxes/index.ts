export { BubblewrapRuntime } from './bubblewrap/runtime.ts';
export { faultOf, Runtimes, staysOnBubblewrap } from './choice.ts';
export type { Execution } from './conduits.ts';
export { sandboxHandlers } from './handlers.ts';
export { OutboundProxy } from './proxy.ts';
export { DEFAULT_SETTINGS, type Runtime } from './runtime.ts';
export { sandboxMigrations, sandboxSettingsOf } from './settings.ts';
export { type Attachment, Supervisor } from './supervisor.ts';

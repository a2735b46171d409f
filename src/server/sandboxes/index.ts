export { BubblewrapRuntime } from './bubblewrap/runtime.ts';
export { OutboundProxy } from './proxy.ts';
export type { Runtime } from './runtime.ts';
export { type Attachment, Supervisor } from './supervisor.ts';

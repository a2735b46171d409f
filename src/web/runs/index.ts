export { launchRun } from './launch-dialog.tsx';
export { RunLimitsSection } from './run-limits.tsx';
export { RunList } from './run-list.tsx';

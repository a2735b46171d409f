export { Board } from './board.tsx';
export { launchRun } from './launch-dialog.tsx';
export { RunLimitsSection } from './run-limits.tsx';

export { launchRun } from './launch-dialog.tsx';
export { RunList } from './run-list.tsx';

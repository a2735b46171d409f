import type { ReactElement } from 'react';
import { useEnvironment } from '../environment/use-environment.ts';
import { FileBrowser } from './file-browser.tsx';

export function HomeFiles(): ReactElement {
  // Looking starts an environment, so one that was stopped is not polled.
  const isRunning = useEnvironment().data?.state === 'running';
  return <FileBrowser where={{}} label="Home" canWrite isRunning={isRunning} />;
}

export { useOpenTerminal } from './opening.ts';

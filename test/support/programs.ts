import { findProgram, type ProgramName } from '../../scripts/system-programs.js';

/** Why a suite cannot run here, or undefined if it can. */
export function lackOf(...needs: ProgramName[]) {
  const missing = needs.filter((name) => !findProgram(name));
  return missing.length > 0 ? `${missing.join(' and ')} not installed` : undefined;
}

import { api, useApi } from '../api/index.ts';

/** False with no model, with assistants turned off, and until that is known. Show no assistant control then. */
export function useAssistantsAvailable(): boolean {
  return Boolean(useApi(api.models.list, {}, { staleTime: 60_000 }).data?.items.length);
}

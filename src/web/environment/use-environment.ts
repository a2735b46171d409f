import type { UseQueryResult } from '@tanstack/react-query';
import type { Environment } from '../../common/operations/environments.ts';
import { api, useApi, useMe } from '../api/index.ts';

/** The server announces its changes on the member's own folder. */
export function useEnvironment(): UseQueryResult<Environment> {
  return useApi(api.env.get, {}, { watch: useMe().homeFolderId });
}

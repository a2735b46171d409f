import { type Api, createClient, type Server } from '../common/operations/client.ts';
import { routesOf } from '../common/operations/contract.ts';
import { currentLogin, type Login } from './saved-login.ts';

export interface Connection extends Login {
  api: Api;
}

export function serverOf({ url, token }: { url: string; token?: string }): Server {
  return { url, headers: token ? { authorization: `Bearer ${token}` } : {} };
}

export async function apiOf(login: { url: string; token?: string }): Promise<Api> {
  const { operations } = await import('../common/operations/index.ts');
  return createClient(serverOf(login), routesOf(operations));
}

/** The typed client for the login in force. */
export async function connect(): Promise<Connection> {
  const login = await currentLogin();
  return { ...login, api: await apiOf(login) };
}

// What this browser keeps while it is away at a provider. It is not the tab's, as an emailed link opens a new one.
import type { InputOf } from '../../common/operations/contract.ts';
import type { Operations } from '../../common/operations/index.ts';
import type { Departure } from '../../common/operations/sso.ts';
import { api } from '../api/index.ts';

const TRIPS = 'aether.sso.trips';
const ORG = 'aether.sso.org';
const MOST_TRIPS = 5;

export type SignIn = InputOf<Operations['sso']['start']>;

interface Trip {
  state: string;
  secret: string;
  /** Absent when an identity is being linked. */
  signIn?: SignIn | undefined;
}

function trips(): Trip[] {
  return JSON.parse(localStorage.getItem(TRIPS) ?? '[]');
}

function leave({ url, ...trip }: Departure, signIn?: SignIn): void {
  localStorage.setItem(TRIPS, JSON.stringify([{ ...trip, signIn }, ...trips()].slice(0, MOST_TRIPS)));
  location.assign(url);
}

export async function signInThrough(signIn: SignIn): Promise<void> {
  leave(await api.sso.start(signIn), signIn);
}

export async function linkThrough(providerId: string): Promise<void> {
  leave(await api.identities.link({ providerId }));
}

export function tripOf(state: string | null): Trip | undefined {
  return trips().find((trip) => trip.state === state);
}

/** The org whose sign-in link this browser last opened. */
export function rememberedOrg(): string | undefined {
  return localStorage.getItem(ORG) || undefined;
}

export function rememberOrg(id: string | undefined): void {
  localStorage.setItem(ORG, id ?? '');
}

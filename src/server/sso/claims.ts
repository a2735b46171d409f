// What an OIDC provider's claims say of a person.
import { email as emailAddress } from '../../common/operations/accounts.ts';
import { lineOf, type Person } from './protocol.ts';

export type Claims = Record<string, unknown>;

const GOOGLE = 'https://accounts.google.com';

export function personOf(token: Claims & { sub: string }, userInfo: Claims, groupsClaim: string): Person {
  const all = { ...userInfo, ...token };
  // An address and the word that it is verified must come from one place.
  const addresses = [token, userInfo].map((claims) => addressIn(claims, all)).filter(({ email }) => email);
  const { email, verified = false } = addresses.find((each) => each.verified) ?? addresses[0] ?? {};
  const label = email ?? (lineOf(all.preferred_username) || lineOf(token.sub));
  // Many providers leave the claim out for someone who is in no group.
  const list = [claimIn(token, groupsClaim) ?? claimIn(userInfo, groupsClaim) ?? []].flat();
  const isWhole = !overflows(all, groupsClaim) && list.every((group) => typeof group === 'string');
  const groups = isWhole ? list : undefined;
  return { subject: token.sub, name: lineOf(all.name) || lineOf(label), label, email, verified, groups };
}

function addressIn(claims: Claims, all: Claims): Partial<Pick<Person, 'email' | 'verified'>> {
  const email = emailAddress.safeParse(claims.email).data;
  // Entra ID has a claim of its own for this.
  const isVouchedFor = isTrue(claims.email_verified ?? claims.xms_edov);
  // A personal Google account keeps a work address "verified" after its holder has left that work.
  const mayBeStale = all.iss === GOOGLE && !all.hd && !email?.endsWith('@gmail.com');
  return { email, verified: isVouchedFor && !mayBeStale };
}

/** Cognito sends text. */
function isTrue(claim: unknown): boolean {
  return claim === true || claim === 'true';
}

function overflows(claims: Claims, name: string): boolean {
  return Object.hasOwn(Object(claims._claim_names), name) || (name === 'groups' && isTrue(claims.hasgroups));
}

/** A name may hold dots, as Auth0's do, or be a path, as Keycloak's are. */
function claimIn(claims: Claims, name: string): unknown {
  return claims[name] ?? name.split('.').reduce<unknown>((inner, key) => Object(inner)[key], claims);
}

import { expect, test } from 'vitest';
import { pathOnSite } from '../../src/server/sso/attempts.ts';
import { personOf } from '../../src/server/sso/claims.ts';

const email = 'member@example.com';
const google = { iss: 'https://accounts.google.com', email_verified: true };

test.each([
  [{ email: ' Member@Example.com', email_verified: true }, {}, true],
  [{ email, email_verified: 'true' }, {}, true],
  [{ email, email_verified: 'false' }, {}, false],
  [{ email }, {}, false],
  [{ email, xms_edov: true }, {}, true],
  [{ email }, { email, email_verified: true }, true],
  [{ email }, { email_verified: true }, false],
  [{ ...google, email, hd: 'example.com' }, {}, true],
  [{ ...google, email }, { email, email_verified: true }, false],
])('the address in %j and %j is verified: %s', (token, userInfo, verified) => {
  expect(personOf({ sub: '1', ...token }, userInfo, 'groups')).toMatchObject({ email, verified });
});

test.each([
  ['groups', { groups: ['a', 'b'] }, ['a', 'b']],
  ['groups', { groups: 'a' }, ['a']],
  ['groups', { groups: [] }, []],
  ['groups', {}, []],
  ['groups', { groups: null }, []],
  ['groups', { groups: [{ name: 'a' }] }, undefined],
  ['groups', { groups: [], _claim_names: { groups: 'src1' } }, undefined],
  ['groups', { groups: [], hasgroups: true }, undefined],
  ['roles', { roles: ['a'], hasgroups: true }, ['a']],
  ['realm_access.roles', { realm_access: { roles: ['a'] } }, ['a']],
  ['https://example.com/groups', { 'https://example.com/groups': ['a'] }, ['a']],
])('the claim %s of %j lists %j', (claim, token, groups) => {
  expect(personOf({ sub: '1', ...token }, {}, claim).groups).toEqual(groups);
});

test('a return path stays on this site', () => {
  expect(pathOnSite('/notebooks/1?a=b#cell')).toBe('/notebooks/1?a=b#cell');
  const away = ['https://a.test', '//a.test', '/\\a.test', '/\t/a.test', '/.//a.test', '/x/..//a.test'];
  for (const path of [...away, 'javascript:1', '', '//', '//x@site.invalid/', '/sso/callback/shared'])
    expect(pathOnSite(path), path).toBe('/');
});

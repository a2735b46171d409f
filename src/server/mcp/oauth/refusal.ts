import { AetherError } from '../../../common/errors.ts';

type OAuthCode =
  | 'invalid_request'
  | 'invalid_client'
  | 'invalid_grant'
  | 'invalid_scope'
  | 'invalid_target'
  | 'invalid_redirect_uri'
  | 'unsupported_grant_type';

/** Clients decide by OAuth's own code whether to register or sign in again. */
export function refusal(oauth: OAuthCode, message: string): AetherError {
  return new AetherError('invalid_input', message, { details: { oauth } });
}

/** OAuth forbids a repeated parameter, and takes an empty one as absent. */
export function parametersOf(text: string): Map<string, string> {
  const given = [...new URLSearchParams(text)].filter(([, value]) => value !== '');
  const parameters = new Map(given);
  if (parameters.size < given.length) throw refusal('invalid_request', 'A parameter is given twice.');
  if (given.some(([, value]) => value.includes('\0')))
    throw refusal('invalid_request', 'A parameter holds a NUL character.');
  return parameters;
}

export function requiredIn(parameters: Map<string, string>, name: string): string {
  const value = parameters.get(name);
  if (value === undefined) throw refusal('invalid_request', `The request has no ${name}.`);
  return value;
}

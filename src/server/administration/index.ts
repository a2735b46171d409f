import type { Module, Platform } from '../platform/index.ts';
import type { OutboundProxy } from '../sandboxes/index.ts';
import { accountMail } from './account-mail.ts';
import { serverSettings } from './settings.ts';

export { inviteMailer } from './account-mail.ts';

export function createAdministration(platform: Platform, proxy: OutboundProxy): Module[] {
  return [accountMail(platform), serverSettings(platform, proxy)];
}

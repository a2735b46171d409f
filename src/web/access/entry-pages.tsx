// The ways in that have an address of their own, as one chunk that the shell loads when it is asked for.
import { useMatch } from '@tanstack/react-router';
import type { ComponentType, ReactNode } from 'react';
import { CliLoginPage, ProveAddressPage } from './confirm-pages.tsx';
import { JoinPage } from './join-page.tsx';
import { EnterPage, ForgotPasswordPage, ResetPasswordPage } from './link-pages.tsx';
import { RegisterPage } from './register-page.tsx';

const PAGES: Record<string, ComponentType> = {
  '/join': JoinPage,
  '/register': RegisterPage,
  '/forgot-password': ForgotPasswordPage,
  '/reset-password': ResetPasswordPage,
  '/enter': EnterPage,
  '/prove-address': ProveAddressPage,
  '/cli-login': CliLoginPage,
};

export function EntryPage(): ReactNode {
  const Page = PAGES[useMatch({ strict: false }).fullPath];
  return Page && <Page />;
}

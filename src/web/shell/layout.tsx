import { useQuery } from '@tanstack/react-query';
import { Outlet } from '@tanstack/react-router';
import { Menu as MenuIcon, ShieldAlert } from 'lucide-react';
import { lazy, type ReactElement, type ReactNode, Suspense } from 'react';
import { SignInPage, useAdminMode } from '../access/index.ts';
import { Session, sessionQuery, useMe } from '../api/index.ts';
import { AssistantButton, AssistantPanelHost } from '../assistant/index.ts';
import {
  Button,
  DialogHost,
  ErrorState,
  HeaderEnd,
  HeaderStart,
  Modal,
  ModalTitle,
  openDialog,
  VisuallyHidden,
} from '../ui/index.ts';
import styles from './layout.module.css';
import { PaletteHost } from './palette-host.tsx';
import { Sidebar } from './sidebar.tsx';

const Motd = lazy(() => import('./motd.tsx'));

/** Signing in happens in place, so that the address someone was sent is the page they arrive at. */
export function SignedInLayout(): ReactNode {
  const { data: me, error, refetch } = useQuery(sessionQuery);
  if (me === undefined) return error && <ErrorState error={error} onRetry={refetch} />;
  if (me === null) return <SignInPage />;
  return (
    <Session value={me}>
      <Frame />
      <DialogHost />
      <PaletteHost />
    </Session>
  );
}

function Frame(): ReactElement {
  const { adminMode, motd } = useMe();
  return (
    <div className={styles.frame}>
      <a href="#page" className={styles.skip}>
        Skip to the page
      </a>
      <div className={styles.sidebar}>
        <Sidebar />
      </div>
      <main id="page" className={styles.main} tabIndex={-1}>
        <Suspense>{motd && <Motd text={motd} />}</Suspense>
        {adminMode && <AdminModeBanner />}
        <HeaderStart value={drawerButton}>
          <HeaderEnd value={assistantButton}>
            <Outlet />
          </HeaderEnd>
        </HeaderStart>
      </main>
      <AssistantPanelHost />
    </div>
  );
}

function openDrawer(): void {
  openDialog((close) => (
    <Modal onClose={close} className={styles.drawer}>
      <VisuallyHidden>
        <ModalTitle>Navigation</ModalTitle>
      </VisuallyHidden>
      <Sidebar onNavigate={close} />
    </Modal>
  ));
}

const assistantButton = <AssistantButton />;

const drawerButton = (
  <Button
    variant="ghost"
    icon={MenuIcon}
    aria-label="Open navigation"
    className={styles.drawerButton}
    onClick={openDrawer}
  />
);

function AdminModeBanner(): ReactElement {
  const adminMode = useAdminMode();
  return (
    <div className={styles.banner} role="status">
      <ShieldAlert />
      <span>
        <strong>Admin mode is on.</strong> You can open everything in the org, and what you do is audited.
      </span>
      <Button size="sm" loading={adminMode.isPending} onClick={() => adminMode.mutate(false)}>
        Turn off
      </Button>
    </div>
  );
}

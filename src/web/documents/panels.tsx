import { PanelRight } from 'lucide-react';
import { type ReactElement, Suspense } from 'react';
import type { Resource } from '../../common/operations/resources.ts';
import { HeaderControls, SidePanel, useOpenPanel } from '../shell/index.ts';
import { IconButton, Menu, MenuItem, SkeletonRows } from '../ui/index.ts';
import { type OpenDocument, PANELS, type Panel } from './additions.ts';
import styles from './sheet.module.css';

const useNoCount = (): undefined => undefined;

/** The header's button for each panel, and the one that is open. */
export function Panels(opened: OpenDocument): ReactElement {
  const [name, open] = useOpenPanel();
  const offered = PANELS.filter((panel) => panel.isOffered?.(opened.resource) ?? true);
  const shown = offered.find((panel) => panel.name === name);
  return (
    <>
      <HeaderControls>
        {offered.map((panel) => (
          <PanelButton key={panel.name} panel={panel} resource={opened.resource} />
        ))}
        <Menu trigger={<IconButton icon={PanelRight} label="Panels" className={styles.panelMenu} />}>
          {offered.map((panel) => (
            <MenuItem key={panel.name} icon={panel.icon} onSelect={() => open(panel.name)}>
              {panel.label}
            </MenuItem>
          ))}
        </Menu>
      </HeaderControls>
      {shown && (
        <Suspense
          fallback={
            <SidePanel title={shown.label}>
              <SkeletonRows />
            </SidePanel>
          }
        >
          <shown.Component {...opened} />
        </Suspense>
      )}
    </>
  );
}

function PanelButton({ panel, resource }: { panel: Panel; resource: Resource }): ReactElement {
  const { name, label, icon, useCount = useNoCount } = panel;
  const [shown, open] = useOpenPanel();
  const count = useCount(resource);
  return (
    <span className={styles.panelButton} data-count={count || undefined}>
      <IconButton
        icon={icon}
        label={count ? `${label} (${count})` : label}
        aria-pressed={shown === name}
        onClick={() => open(shown === name ? undefined : name)}
      />
    </span>
  );
}

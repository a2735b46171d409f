/**
 * The design system. Features import from here, take icons from `lucide-react` (16 px unless given a
 * `size`), and style themselves with CSS modules that use the tokens of `tokens.css`, never a colour literal.
 * A feature's `className` always beats a primitive's own styles. The phone breakpoint is `max-width: 720px`.
 *
 *   <Page title="Connectors" actions={<Button variant="primary" icon={Plus}>New connector</Button>}>
 *     <Loaded query={connectors}>{({ items }) => <Table label="Connectors" rows={items} columns={...} />}</Loaded>
 *   </Page>
 *   <Menu trigger={<IconButton icon={Ellipsis} label="More" />}><MenuItem onSelect={...}>Run</MenuItem></Menu>
 *   openDialog((close) => <FormDialog title="..." submitLabel="Add" onSubmit={...} onClose={close}>...</FormDialog>)
 *   if (await askToConfirm({ title, description, confirmLabel: 'Delete' })) ...
 *   toast('Cell deleted', { action: { label: 'Undo', run: undo } })
 *   const theme = useTheme(); useEffect(() => paint(readColor('--chart-1')), [theme])
 */
export { Button, IconButton } from './button.tsx';
export { Choice, memberOptions, namedOptions, type Option, optionsOf, plainOptions } from './choice.tsx';
export { cx } from './class-names.ts';
export { ConversationScroller, MessageText } from './conversation.tsx';
export { CopyButton, CopyField, copyText } from './copy.tsx';
export { CREDENTIAL_COLUMNS } from './credential-columns.tsx';
export { Dialog, FormDialog, Modal, ModalTitle } from './dialog.tsx';
export { askToConfirm, closeDialogs, DialogHost, openDialog } from './dialog-host.tsx';
export { DropZone } from './drop-zone.tsx';
export { explain, withCode } from './explaining.tsx';
export { Fact, FactList } from './facts.tsx';
export { Checkbox, Field, Input, SearchInput, Select, Textarea } from './field.tsx';
export { download, pickFiles } from './files.ts';
export { SkeletonRows, Spinner } from './loading.tsx';
export { Logo } from './logo.tsx';
export { Menu, MenuItem, MenuLabel, MenuSeparator } from './menu.tsx';
export { NameDialog } from './name-dialog.tsx';
export { HeaderEnd, HeaderStart, Page, type PageProps, Section, useDocumentTitle } from './page.tsx';
export { matchesWords, Picker } from './picker.tsx';
export { Popover } from './popover.tsx';
export { RelativeTime } from './relative-time.tsx';
export { RemoveButton } from './remove-button.tsx';
export { reveal } from './reveal.ts';
export { SecretDialog } from './secret-dialog.tsx';
export { onShortcut } from './shortcuts.ts';
export { Callout, EmptyState, ErrorCallout, ErrorState, Loaded } from './states.tsx';
export { createStore, type Store, useStore } from './store.ts';
export { Switch } from './switch.tsx';
export { type Column, Item, List, ListRow, LoadMore, Table } from './table.tsx';
export { SegmentedControl, TabLinks, TabPanel, Tabs } from './tabs.tsx';
export { Avatar, Badge, Kbd, Muted, type Tone, VisuallyHidden } from './text.tsx';
export {
  chooseTheme,
  presenceToken,
  readColor,
  shownTheme,
  startTheme,
  THEME_CHOICES,
  type Theme,
  useTheme,
  useThemeChoice,
} from './theme.ts';
export { Toaster, toast, toastError } from './toast.tsx';
export { Tooltip } from './tooltip.tsx';
export { useDebounced } from './use-debounced.ts';
export { useFollowing } from './use-following.ts';

export { SshCloneCommand } from './clone-command.tsx';
export { SshSettings } from './keys.tsx';
export { OpenInEditor } from './open-in-editor.tsx';

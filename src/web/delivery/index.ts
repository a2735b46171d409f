export { NotificationSettings } from './notification-settings.tsx';
export { openWebhookDialog } from './webhooks.tsx';

// Shows pushed messages, also while no page is open. It handles no requests, and so caches nothing.
import type { PushMessage } from '../../common/operations/push.ts';

declare const self: ServiceWorkerGlobalScope;

self.addEventListener('install', (event) => event.waitUntil(self.skipWaiting()));

self.addEventListener('push', (event) => {
  if (!event.data) return;
  const { title, body, path }: PushMessage = event.data.json();
  // Without `renotify`, a notification that replaces another arrives in silence.
  const options = { body, tag: path, renotify: true, icon: '/icon-192.png', data: path };
  event.waitUntil(self.registration.showNotification(title, options));
});

self.addEventListener('notificationclick', (event) => {
  event.notification.close();
  event.waitUntil(show(event.notification.data));
});

/** A window that shows something else is left alone: someone may be typing in it. */
async function show(path: string): Promise<unknown> {
  const windows = await self.clients.matchAll({ type: 'window', includeUncontrolled: true });
  const showing = windows.find(({ url }) => new URL(url).pathname === path);
  return showing ? showing.focus() : self.clients.openWindow(path);
}

export { ScheduleMenuItem } from './schedule-menu-item.tsx';

import { FunnelChart } from 'echarts/charts';

export const PARTS = [FunnelChart];

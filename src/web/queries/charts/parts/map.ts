import { MapChart } from 'echarts/charts';
import { GeoComponent, VisualMapContinuousComponent } from 'echarts/components';

export const PARTS = [MapChart, GeoComponent, VisualMapContinuousComponent];

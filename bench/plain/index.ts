// Kernels as a person writes them first: a thread for each result, and default settings.
import { ANALYTICS } from './analytics';
import { FINANCE } from './finance';
import { IMAGES } from './images';
import { MODELS } from './models';
import type { Problem } from './problem';
import { SIMULATION } from './simulation';

export const PROBLEMS: Problem[] = [...MODELS, ...ANALYTICS, ...IMAGES, ...SIMULATION, ...FINANCE];

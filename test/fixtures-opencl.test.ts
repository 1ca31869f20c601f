import { testFixtures } from './support/fixtures';

testFixtures('opencl');

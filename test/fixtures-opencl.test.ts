import { testFixtures, testFixturesInSoftware } from './support/fixtures';

testFixtures('opencl');
testFixturesInSoftware('opencl');

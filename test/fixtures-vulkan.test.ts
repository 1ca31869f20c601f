import { testFixtures, testFixturesInSoftware } from './support/fixtures';

testFixtures('vulkan');
testFixturesInSoftware('vulkan');

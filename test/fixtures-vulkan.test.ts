import { testFixtures } from './support/fixtures';

testFixtures('vulkan');

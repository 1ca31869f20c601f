import { testFixtures } from './support/fixtures';

testFixtures('native');

import { testFixtures } from './support/fixtures';

testFixtures('check');

import { testFixtures } from './support/fixtures';

testFixtures('cuda');

import { testFixturesInDeno } from './support/fixtures';

testFixturesInDeno();

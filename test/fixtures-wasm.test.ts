import { testFixtures } from './support/fixtures';

testFixtures('wasm');

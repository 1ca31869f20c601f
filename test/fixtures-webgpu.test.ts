import { testFixtures } from './support/fixtures';

testFixtures('webgpu');

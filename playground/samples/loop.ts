// An ordinary loop needs one comment, and no import.
// The tab "Loop plan" says what became of each loop.
export default async function draw(
  pixels: Uint32Array,
  width: number,
  height: number,
): Promise<void> {
  // Each source is placed from the last, so this loop stays.
  const angles = new Float32Array(7);
  for (let k = 1; k < angles.length; k++) angles[k] = angles[k - 1] + 0.9;

  /* @gpu await f32 */
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      let wave = 0;
      for (let k = 0; k < angles.length; k++) {
        const dx = x - width / 2 - 220 * Math.cos(angles[k]);
        const dy = y - height / 2 - 220 * Math.sin(angles[k]);
        wave += Math.sin(Math.sqrt(dx * dx + dy * dy) / 7);
      }
      const level = (128 + 18 * wave) & 255;
      pixels[y * width + x] = 0xff600000 | (level << 8) | ((level * level) >> 8);
    }
  }
}

const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';
const PAIRS = Array.from({ length: 4096 }, (_, bits) => DIGITS[bits >> 6] + DIGITS[bits & 63]);

/** The compiler also runs where there is neither `Buffer` nor `btoa`. */
export function base64(bytes: Uint8Array): string {
  const groups: string[] = [];
  for (let i = 0; i < bytes.length; i += 3) {
    const bits = (bytes[i] << 16) | (bytes[i + 1] << 8) | bytes[i + 2];
    groups.push(PAIRS[bits >> 12] + PAIRS[bits & 4095]);
  }
  const text = groups.join('');
  return text.slice(0, Math.ceil((4 * bytes.length) / 3)).padEnd(text.length, '=');
}

const DIGITS = Uint8Array.from(
  'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/',
  (digit) => digit.charCodeAt(0),
);
/** Whole groups of bytes, whose digits are few enough for one call's arguments. */
const CHUNK = 3 * 1024;

/** The compiler also runs where there is neither `Buffer` nor `btoa`. */
export function base64(bytes: Uint8Array): string {
  let text = '';
  for (let start = 0; start < bytes.length; start += CHUNK) {
    const codes: number[] = [];
    for (let i = start; i < Math.min(start + CHUNK, bytes.length); i += 3) {
      const bits = (bytes[i] << 16) | (bytes[i + 1] << 8) | bytes[i + 2];
      for (let shift = 18; shift >= 0; shift -= 6) codes.push(DIGITS[(bits >> shift) & 63]);
    }
    text += String.fromCharCode(...codes);
  }
  return text.slice(0, Math.ceil((4 * bytes.length) / 3)).padEnd(text.length, '=');
}

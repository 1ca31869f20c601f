// CRC-32, as in gzip. Browsers have none built in, and their SHA-256 needs a secure context.
const POLYNOMIAL = 0xedb88320;

let table: Int32Array | undefined;

function entry(byte: number): number {
  for (let bit = 0; bit < 8; bit++) byte = (byte >>> 1) ^ (byte & 1 ? POLYNOMIAL : 0);
  return byte;
}

export function crc32(bytes: Uint8Array): number {
  const entries = (table ??= Int32Array.from({ length: 256 }, (_, byte) => entry(byte)));
  let crc = -1;
  for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ entries[(crc ^ bytes[i]) & 255];
  return ~crc >>> 0;
}

// Reads what widget.to_json wrote.

const TYPES = { uint8: Uint8Array, float32: Float32Array, float64: Float64Array };

function decode({ dtype, shape, bytes }) {
  const text = atob(bytes);
  const raw = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) raw[index] = text.charCodeAt(index);
  const flat = new TYPES[dtype](raw.buffer);
  if (shape.length < 2) return flat;
  const [rows, width] = shape;
  return Array.from({ length: rows }, (_, row) => flat.subarray(row * width, (row + 1) * width));
}

export function parse(text) {
  return JSON.parse(text, (_, value) => (value?.dtype in TYPES ? decode(value) : value));
}

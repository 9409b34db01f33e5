/** Bytes to text. Only UTF-8 is read. */

import { unexpected } from "./errors.js";
/** @import { ContractError } from "./errors.js" */
/** @import { Content } from "./public.js" */

const strict = /* @__PURE__ */ new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const lenient = /* @__PURE__ */ new TextDecoder("utf-8", { ignoreBOM: true });

/**
 * All that a channel holds, without a leading byte-order mark.
 * @type {(content: Content) => string}
 */
export function asText(content) {
  return withoutByteOrderMark(decoded(content));
}

/** @type {(text: string) => string} */
export function withoutByteOrderMark(text) {
  return text.startsWith("\ufeff") ? text.slice(1) : text;
}

/** @type {(content: Content) => string} */
export function decoded(content) {
  if (typeof content === "string") return content;
  try {
    return strict.decode(content);
  } catch (error) {
    const offset = validLength(content);
    throw offset < content.length ? notUtf8(content, offset) : error;
  }
}

/**
 * Puts U+FFFD in place of any bytes that are not UTF-8.
 * @type {(content: Content) => string}
 */
export function asLossyText(content) {
  return typeof content === "string" ? content : lenient.decode(content);
}

/** @type {(content: Content) => Uint8Array} */
export function asBytes(content) {
  return typeof content === "string" ? new TextEncoder().encode(content) : content;
}

/** @type {(bytes: Uint8Array, offset: number) => ContractError} */
export function notUtf8(bytes, offset) {
  const byte = bytes[offset]?.toString(16);
  return unexpected("UTF-8", `the byte 0x${byte} at offset ${offset}`, { kind: "not-utf8" });
}

/**
 * How many bytes at the start are UTF-8.
 * @type {(bytes: Uint8Array) => number}
 */
export function validLength(bytes) {
  const text = lenient.decode(bytes);
  if (!text.includes("\ufffd")) return bytes.length;
  let offset = 0;
  for (const stretch of text.split("\ufffd")) {
    offset += asBytes(stretch).length;
    const wasPrinted = bytes.subarray(offset, offset + 3).join() === asBytes("\ufffd").join();
    if (!wasPrinted) break;
    offset += 3;
  }
  return offset;
}

/**
 * How many bytes are left without a last character that is unfinished.
 * @type {(bytes: Uint8Array) => number}
 */
export function finishedLength(bytes) {
  for (let back = 1; back <= 3; back++) {
    const byte = bytes[bytes.length - back] ?? 0;
    if (byte < 0x80 || byte > 0xf4) break;
    if (byte < 0xc2) continue;
    const size = byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
    return size > back ? bytes.length - back : bytes.length;
  }
  return bytes.length;
}

/** @type {(chunks: readonly Content[]) => Content} */
export function joined(chunks) {
  if (chunks.every((chunk) => typeof chunk === "string")) return chunks.join("");
  return joinedBytes(chunks.map(asBytes));
}

/** @type {(chunks: readonly Uint8Array[]) => Uint8Array} */
export function joinedBytes(chunks) {
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

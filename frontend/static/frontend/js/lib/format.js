// Numbers, dates and durations as people read them.

export const number = (value) => value.toLocaleString();

export const percent = (share) => `${Math.round(share * 100)}%`;

export const counted = (count, noun, plural = `${noun}s`) => `${number(count)} ${count === 1 ? noun : plural}`;

export const moment = (iso) => new Date(iso).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export const month = (iso) => new Date(iso).toLocaleString([], { year: "numeric", month: "long" });

export function duration(seconds) {
  if (seconds < 60) return "less than a minute";
  if (seconds < 90 * 60) return `about ${counted(Math.round(seconds / 60), "minute")}`;
  if (seconds < 48 * 3600) return `about ${counted(Math.round(seconds / 3600), "hour")}`;
  return `about ${counted(Math.round(seconds / 86400), "day")}`;
}

export function fileSize(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)}\u00a0kB` : `${(bytes / 1e6).toFixed(1)}\u00a0MB`;
}

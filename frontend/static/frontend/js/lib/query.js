// Writes the bits of the query language that controls stand for, and reads back its canonical form.

const writeBox = (box) => box.map((edge) => Number(edge.toFixed(3))).join(",");
const readBox = (text) => text.split(",").map(Number);

export const ASPECTS = {
  content: "Similar content",
  colour: "Similar colours",
  texture: "Similar texture",
  layout: "Similar layout",
  object: "The same object",
  shape: "The same shape",
};

/** Joins queries with `and`, in brackets wherever one could run on into its neighbour. */
export function allOf(queries) {
  const parts = queries.filter(Boolean);
  const isSafe = (part) => /^(no |exactly \d+ )?[\p{L}\d]+$/u.test(part) || readLike(part);
  return parts.map((part) => (parts.length === 1 || isSafe(part) ? part : `(${part})`)).join(" and ");
}

/** A likeness is `{examples: [{id, weight, region}], aspect, emphasis}`. */
export function writeLike({ examples, aspect = "content", emphasis }) {
  if (!examples.length) return "";
  const words = examples.flatMap(({ id, weight = 1, region }) => [
    `${weight < 0 ? "unlike" : "like"}:${id}`,
    Math.abs(weight) !== 1 && `weight:${Math.abs(weight)}`,
    region && `region:${writeBox(region)}`,
  ]);
  if (aspect !== "content") words.push(`by:${aspect}`);
  if (emphasis) words.push(`emphasis:${Object.entries(emphasis).map((pair) => pair.join("="))}`);
  return words.filter(Boolean).join(" ");
}

/** The likeness that one part of a reading states, or null if it is anything else. */
export function readLike(part) {
  if (!/^(un)?like:\w+( (like|unlike|weight|region|by|emphasis):\S+)*$/.test(part)) return null;
  const like = { examples: [], aspect: "content" };
  for (const [field, value] of part.split(" ").map((word) => word.split(":"))) {
    const last = like.examples.at(-1);
    if (field.endsWith("like")) like.examples.push({ id: value, weight: field === "like" ? 1 : -1 });
    else if (field === "weight") last.weight *= Number(value);
    else if (field === "region") last.region = readBox(value);
    else if (field === "by") like.aspect = value;
    else like.emphasis = Object.fromEntries(value.split(",").map((pair) => pair.split("=")));
  }
  return like;
}

export const likePhoto = (id, aspect) => writeLike({ examples: [{ id }], aspect });

/** A reading's parts, with one more photo for (1) or against (-1) among their examples. */
export function withFeedback(parts, id, weight) {
  const refined = parts.find(readLike);
  const like = refined ? readLike(refined) : { examples: [] };
  like.examples = [...like.examples.filter((example) => example.id !== String(id)), { id, weight }];
  return allOf([...parts.filter((part) => part !== refined), writeLike(like)]);
}

export const writeField = (name, text) => `${name}:"${text.replaceAll('"', '""')}"`;

export const writePlaced = ({ label, box }) => `${label} in box(${writeBox(box)})`;

export function readPlaced(part) {
  const [, label, box] = part.match(/^([^(),]+) in box\(([\d.,]+)\)$/) ?? [];
  return label ? { label, box: readBox(box) } : null;
}

/** A range is `{measure, low, high}`, in percent. One that rules nothing out is not written. */
export const writeRange = ({ measure, low, high }) => (low > 0 || high < 100 ? `${measure} between ${low}% and ${high}%` : "");

export function readRange(part) {
  const pattern = /^(brightness|saturation|texture|share of \w+) (between|at least|at most) ([\d.]+)%(?: and ([\d.]+)%)?$/;
  const [, measure, kind, first, second = 100] = part.match(pattern) ?? [];
  if (!measure) return null;
  return kind === "at most" ? { measure, low: 0, high: Number(first) } : { measure, low: Number(first), high: Number(second) };
}

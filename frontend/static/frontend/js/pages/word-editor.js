// Forms for the library's own words.

import { post, put } from "../lib/api.js";
import { ask, askToRemove, field } from "../lib/dialog.js";
import { el } from "../lib/dom.js";
import { chooseFiles } from "../lib/examples.js";
import { counted } from "../lib/format.js";
import { toast } from "../lib/toast.js";

export const wordPath = (name) => `words/${encodeURIComponent(name)}/`;

const commaSeparated = (text) => text.split(",").map((item) => item.trim()).filter(Boolean);

// A synonym in another language is written as Turtle writes it: perro@es.
const writeSynonym = ({ text, lang }) => (lang && lang !== "en" ? `${text}@${lang}` : text);

function readSynonym(written) {
  const [text, lang] = written.split("@");
  return { text, lang };
}

const optional = (label, name, value, hint) => field(label, { name, value, required: false, autocapitalize: "none" }, hint);

const synonymsField = (synonyms) =>
  optional("Also called", "synonyms", synonyms.map(writeSynonym).join(", "), "Separated by commas. In another language: jinete@es");

// A field holds one line, but a note from a Turtle file may have several.
const oneLine = (text) => text.replace(/[\r\n]+/g, " ");

const meaningFields = ({ definition = "", own_synonyms: synonyms = [], parents = [], comment = "" }) => [
  optional("Means", "definition", oneLine(definition), "Any search, such as: person above horse and touching it"),
  synonymsField(synonyms),
  optional("A kind of", "parents", parents.join(", "), "Searches for these words will find it too."),
  optional("Note", "comment", oneLine(comment)),
];

// A field that the form lacks is not sent, and so stays as it is.
async function save(send, { synonyms, parents, ...rest }) {
  const word = await send({
    ...rest,
    synonyms: commaSeparated(synonyms).map(readSynonym),
    parents: parents === undefined ? undefined : commaSeparated(parents),
  });
  if (word.notes?.length) toast(word.notes.join(" "));
  return word;
}

export function defineWord() {
  return ask({
    title: "Define a word",
    content: [field("Word", { name: "name", autocapitalize: "none" }), meaningFields({})],
    confirm: "Define",
    action: (values) => save((body) => post("words/", body), values),
  });
}

export function editWord(word) {
  return ask({
    title: word.shipped ? `Your synonyms for “${word.name}”` : `Edit “${word.name}”`,
    content: word.shipped ? synonymsField(word.own_synonyms) : meaningFields(word),
    confirm: "Save",
    action(values) {
      for (const name of ["definition", "comment"]) if (values[name] === oneLine(word[name])) delete values[name];
      return save((body) => put(wordPath(word.name), body), values);
    },
  });
}

export function deleteWord({ name }) {
  return askToRemove(wordPath(name), {
    title: `Delete “${name}”?`,
    loss: "Its corrections go with it, and saved searches that use it will stop working.",
    confirm: "Delete",
  });
}

export async function importWords() {
  const [file] = await chooseFiles({ accept: ".ttl,text/turtle" });
  const form = new FormData();
  form.append("file", file);
  const { words } = await post("vocabulary/", form);
  toast(`Imported ${counted(words.length, "word")}.`);
}

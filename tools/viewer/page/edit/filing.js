// The draft's dealings with the program: checking it, and saving it.

/** @import {Link} from "../link.js" */
/** @import {Draft} from "./draft.js" */
import { make, notice, toast } from "../ui/dom.js";
import { bytesOf } from "./encoding.js";

/** @typedef {{line: number, message: string}} Mistake */

export class Filing {
  /** @type {Mistake[]} */
  mistakes = [];
  onChecked = () => {};
  /** Each of these is a text. @type {string | null} */
  #checked = null;
  /** @type {string | null} */
  #checking = null;
  /** @type {string[]} */
  #saving = [];
  #saved;

  /** @param {Link} link @param {Draft} draft */
  constructor(link, draft) {
    this.link = link;
    this.draft = draft;
    this.#saved = draft.text;
    link.on("check", (/** @type {{mistakes: Mistake[]}} */ { mistakes }) => {
      [this.#checked, this.#checking] = [this.#checking, null];
      this.mistakes = mistakes;
      this.onChecked();
    });
    link.on("save", (/** @type {{refusal: string | null}} */ { refusal }) => {
      const text = this.#saving.shift() ?? "";
      notice(
        refusal === null
          ? ""
          : `Not saved: ${refusal}. Your work is still here, and “Download” gives you a copy of it.`,
      );
      if (refusal !== null) return;
      this.#saved = text;
      toast("Saved.");
    });
    addEventListener("beforeunload", (event) => this.isUnsaved && event.preventDefault());
  }

  get isUnsaved() {
    return this.draft.text !== this.#saved;
  }

  /** Whether `mistakes` are those of the text as it is now. */
  get isChecked() {
    return this.#checking === null && this.#checked === this.draft.text;
  }

  check() {
    if (this.#checking !== null || this.isChecked) return;
    this.#checking = this.draft.text;
    this.link.ask("check", {}, bytesOf(this.draft.text));
  }

  save() {
    if (!this.link.isOpen)
      return notice("Not saved: the program has stopped. “Download” gives you a copy of your work.");
    this.#saving.push(this.draft.text);
    this.link.ask("save", {}, bytesOf(this.draft.text));
  }

  /** @param {string} name */
  download(name) {
    const href = URL.createObjectURL(new Blob([bytesOf(this.draft.text)], { type: "application/toml" }));
    make("a", { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

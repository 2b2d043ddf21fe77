// Saves the draft, and keeps it safe until then.

/** @import {Link} from "../link.js" */
/** @import {Checker} from "./checker.js" */
/** @import {Draft} from "./draft.js" */
import { button, buttonRow, byId, make, notice, toast } from "../ui/dom.js";
import { bytesOf } from "./encoding.js";
import { shelve, takeOver, whenTaken } from "./shelf.js";

/** @typedef {{refusal: string | null, reread?: boolean}} SaveAnswer */

const STILL_HERE = "Your work is still here, and “Download” gives you a copy of it.";

export class Filing {
  /** Settles once any work from an earlier page is back. */
  recovered;
  /** The file's text as the program has it, and as the draft began from it. They differ if another has changed it. */
  #onDisk;
  #base;
  /** @type {string[]} */
  #saving = [];
  /** What is on the shelf, or null until that is known. @type {unknown[] | null} */
  #kept = null;
  /** Whether a program that edits this very file has greeted the page. An open socket does not show that. */
  isConnected = true;
  #isAnotherFile = false;
  /** The program has refused a save, and is reading the file that another has changed. */
  #isRereading = false;
  #loss = "";
  /** Why the last attempt to save was not even sent. */
  #hindered = "";
  #card = make("div", { className: "card", id: "filing", role: "status" });

  /** @param {Link} link @param {Draft} draft @param {Checker} checker @param {string} file its whole path */
  constructor(link, draft, checker, file) {
    this.link = link;
    this.draft = draft;
    this.checker = checker;
    this.file = file;
    this.#base = this.#onDisk = draft.text;
    byId("middle").append(this.#card);
    link.on("save", (/** @type {SaveAnswer} */ answer) => this.#takeAnswer(answer));
    link.onLoss = (reason) => this.#lose(reason);
    addEventListener("beforeunload", (event) => {
      // That commits what is being typed.
      if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
      if (this.isUnsaved) event.preventDefault();
    });
    whenTaken(() => {
      this.#kept = [];
      this.keep();
    });
    this.recovered = this.#recover().catch((/** @type {Error} */ error) => this.#warnOfShelf(error));
  }

  get isUnsaved() {
    return this.draft.text !== this.#onDisk || this.draft.refusals.length > 0;
  }

  /** It is called again for each attempt to reconnect. @param {string} reason */
  #lose(reason) {
    const lead = this.#saving.length > 0 ? "It may not have been saved. " : "";
    this.isConnected = this.#isRereading = false;
    if (reason !== this.#loss) notice(`${lead}${reason} You can go on editing, and your work is kept.`);
    this.#loss = reason;
  }

  /** @param {string} text @param {Record<string, () => void>} choices */
  say(text, choices = { Close: () => {} }) {
    const buttons = Object.entries(choices).map(([name, action]) =>
      button(name, () => {
        this.#card.replaceChildren();
        action();
      }),
    );
    this.#card.replaceChildren(make("p", {}, text), buttonRow(...buttons));
  }

  /** @param {Error} error */
  #warnOfShelf(error) {
    if (this.#base === this.#onDisk)
      this.say(`This browser cannot keep unsaved work (${error.name}), so save before you reload.`);
  }

  async #recover() {
    const { draft } = this;
    const work = await takeOver(this.file);
    this.#kept = work ? [] : [null];
    if (!work) return;
    draft.change({ text: work.text, selection: [], memos: work.memos });
    if (work.text !== this.#onDisk) this.#base = work.base;
    draft.commit();
    if (this.#base !== this.#onDisk) this.#offerChoice();
    else if (this.isUnsaved)
      this.say("Your unsaved work is back.", { Close: () => {}, "Discard it": () => this.#takeFile() });
  }

  /** It can be undone. */
  #takeFile() {
    this.#base = this.#onDisk;
    this.draft.change({ text: this.#onDisk, selection: [], memos: [] });
    this.draft.commit();
  }

  #offerChoice() {
    this.say("The file has changed on disk since your unsaved work began. Which do you want?", {
      "Mine, to save over it": () => (this.#base = this.#onDisk),
      "The file's": () => this.#takeFile(),
    });
  }

  /** Brings the shelf and the notice up to date. It costs nothing if they are so already. */
  keep() {
    const { text, memos } = this.draft.state;
    if (this.#hindered && this.#hindered !== this.#hindrance() && this.isConnected) notice((this.#hindered = ""));
    const parts = this.isUnsaved ? [text, memos, this.#base] : [null];
    const kept = this.#kept;
    if (!kept || parts.every((part, i) => part === kept[i])) return;
    this.#kept = parts;
    shelve(this.file, this.isUnsaved ? { text, memos, base: this.#base } : null).catch((error) =>
      this.#warnOfShelf(error),
    );
  }

  /** For a new connection. @param {string} file that the program edits @param {string} text of that file */
  resume(file, text) {
    const wasUnsaved = this.isUnsaved;
    const isOwn = this.#saving.includes(text) || text === this.draft.text;
    const wasRefused = this.#isRereading;
    this.#isRereading = false;
    this.#saving = [];
    this.checker.forget();
    if (this.#isAnotherFile) this.#card.replaceChildren();
    this.#loss = "";
    this.#isAnotherFile = file !== this.file;
    this.isConnected = !this.#isAnotherFile;
    if (this.#isAnotherFile) return this.say(`The program at this address no longer edits ${this.file}. ${STILL_HERE}`);
    this.#onDisk = text;
    if (isOwn) this.#base = text;
    if (this.#base === text) return undefined;
    if (wasUnsaved && wasRefused) notice(`Not saved: ${(this.#hindered = this.#hindrance())}`);
    return wasUnsaved ? this.#offerChoice() : this.#takeFile();
  }

  /** Why it cannot be saved now, or nothing. */
  #hindrance() {
    const [refusal] = this.draft.refusals;
    if (refusal) return `${refusal.reason}. Mend “${refusal.typed}”, or withdraw it.`;
    if (this.#isRereading) return "the file has changed on disk, and is being read again.";
    if (!this.isConnected)
      return `the program is not running. Start it again, and this page will reconnect. ${STILL_HERE}`;
    return this.#base === this.#onDisk
      ? ""
      : "the file has changed on disk. Choose between yours and the file's first.";
  }

  save() {
    const hindrance = (this.#hindered = this.#hindrance());
    if (this.#base !== this.#onDisk) this.#offerChoice();
    if (hindrance) return notice(`Not saved: ${hindrance}`);
    // The verdict then comes just before the answer.
    this.checker.check(true);
    this.#saving.push(this.draft.text);
    this.link.ask("save", {}, bytesOf(this.draft.text));
  }

  /** @param {SaveAnswer} answer */
  #takeAnswer({ refusal, reread }) {
    const text = this.#saving.shift();
    notice(refusal === null ? "" : `Not saved: ${refusal}. ${STILL_HERE}`);
    if (reread) {
      // A new connection brings the file's text, and with it the choice.
      this.#isRereading = true;
      this.isConnected = false;
      this.link.reconnect();
    }
    if (refusal !== null || text === undefined) return;
    this.#base = this.#onDisk = text;
    this.#card.replaceChildren();
    const count = this.checker.verdict.mistake_count;
    toast(count === 0 ? "Saved." : `Saved, but with ${count} ${count === 1 ? "mistake" : "mistakes"}.`);
  }

  download() {
    const href = URL.createObjectURL(new Blob([bytesOf(this.draft.text)], { type: "application/toml" }));
    make("a", { href, download: this.file.replace(/.*\//, "") }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }
}

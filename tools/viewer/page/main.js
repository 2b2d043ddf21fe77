/** @import {Hello, MapHead} from "./types.js" */
import { Editor } from "./edit/editor.js";
import { Link } from "./link.js";
import { Shapes } from "./map/shapes.js";
import { LiveMode } from "./modes/live.js";
import { replayMode } from "./modes/replay.js";
import { Stage } from "./stage.js";
import { addChrome } from "./ui/chrome.js";
import { byId, notice, setText } from "./ui/dom.js";
import { Inspector } from "./ui/inspector.js";
import { Pointer } from "./ui/pointer.js";

const TEXT_REFRESH_MS = 100;

/** @param {Link} link @param {Shapes} shapes @param {Hello} hello @param {ArrayBuffer} bytes */
function start(link, shapes, hello, bytes) {
  notice("");
  document.title = `${hello.title} · Borough`;
  setText(byId("title"), hello.title.replace(/.*\/(?=.)/, ""));
  const stage = new Stage(link, shapes, hello);
  const pointer = new Pointer(stage);
  const inspector = new Inspector(stage);
  const modes = {
    live: () => new LiveMode(stage, pointer),
    replay: () => replayMode(stage),
    edit: () => new Editor(stage, pointer, new Uint8Array(bytes)),
  };
  const mode = modes[hello.mode]();
  addChrome(stage);
  stage.run(mode);
  setInterval(() => {
    mode.refresh();
    inspector.refresh();
  }, TEXT_REFRESH_MS);
  return stage;
}

/** The stage, for the browser's console and for tests. @type {Promise<Stage>} */
export const started = new Promise((resolve) => {
  const link = new Link(notice);
  link.on("map", (/** @type {MapHead} */ head, floats) => {
    const shapes = new Shapes(head, floats);
    setText(byId("credit"), head.credit);
    link.on("hello", (/** @type {Hello} */ hello, bytes) => resolve(start(link, shapes, hello, bytes)));
  });
});

import js from "@eslint/js";
import globals from "globals";

// Names come from scenarios, maps and players, so nothing may turn a string into markup.
const markup = ["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe", "createContextualFragment", "srcdoc"];

export default [
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      eqeqeq: "error",
      "no-eval": "error",
      "no-new-func": "error",
      "no-var": "error",
      "prefer-const": "error",
      "max-len": ["error", 120],
      "max-lines": ["error", 300],
      "no-restricted-syntax": ["error", ...markup.map((name) => `Identifier[name="${name}"]`)],
    },
  },
  { files: ["tests/**"], languageOptions: { globals: globals.node } },
];

// Run by `make lint-scripts`, which puts the two modules on NODE_PATH.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  { files: ["**/*.js"], ...js.configs.recommended, languageOptions: { sourceType: "script", globals: globals.browser } },
];

version: "2"
linters:
  enable: [bodyclose, errorlint, gocritic, misspell, revive, rowserrcheck, unconvert, unparam]
  settings:
    misspell:
      # Currency and pricing words of other languages, and synthetic Polish text.
      ignore-rules: [tarif]
  exclusions:
    presets: [std-error-handling]
run:
  build-tags: [integration]
formatters:
  enable: [gofmt]

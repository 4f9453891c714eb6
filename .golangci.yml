version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      # The extension keeps to Gazelle's first API, which is all that 0.53 has.
      - {path: ^gazelle/, text: "^inline: |^SA1019: .*bazel-gazelle/v2"}
      # Starlark's interfaces fix these signatures.
      - {path: ^devenv/reference/symbol.go, linters: [unparam]}
formatters:
  enable: [gofmt]

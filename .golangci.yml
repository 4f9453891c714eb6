version: "2"
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
    rules:
      # The extension keeps to Gazelle's first API, since the second is in beta. The path is not anchored,
      # since a cached result may name the file in another checkout.
      - {path: (^|/)gazelle/, text: "^inline: |^SA1019: .*bazel-gazelle/v2"}
formatters:
  enable: [gofmt]

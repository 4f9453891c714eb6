version: v2
modules:
  - path: proto
lint:
  use: [STANDARD, COMMENT_MESSAGE, COMMENT_ENUM]
breaking:
  use: [WIRE_JSON]

"""The `graalvm` module extension, which chooses the GraalVM that builds use.

See docs/toolchains.md.
"""

load("//rules/private/toolchain:extension.bzl", _graalvm = "graalvm")

graalvm = _graalvm

"""Declares a GraalVM as a toolchain of type `@rules_aot//rules:toolchain_type`.

The `graalvm` module extension does this for you. Load this file to wrap a
GraalVM that reaches the build some other way, or to read one in your own rule.
"""

load("//rules/private/toolchain:cross.bzl", _c_probe_toolchain = "c_probe_toolchain", _graalvm_cross_toolchain = "graalvm_cross_toolchain")
load("//rules/private/toolchain:graalvm_toolchain.bzl", _GraalVMInfo = "GraalVMInfo", _graalvm_toolchain = "graalvm_toolchain")

GraalVMInfo = _GraalVMInfo
graalvm_toolchain = _graalvm_toolchain
graalvm_cross_toolchain = _graalvm_cross_toolchain
c_probe_toolchain = _c_probe_toolchain

"""The release file of the GraalVM that Bazel selects."""

def _graalvm_release_impl(ctx):
    return [DefaultInfo(files = depset([ctx.toolchains["//rules:toolchain_type"].graalvm.release]))]

graalvm_release = rule(implementation = _graalvm_release_impl, toolchains = ["//rules:toolchain_type"])

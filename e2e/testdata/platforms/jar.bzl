"""A library that needs no Java toolchain, since devenv has one only for its own machine."""

load("@rules_java//java/common:java_info.bzl", "JavaInfo")

def _jar_impl(ctx):
    return [JavaInfo(ctx.file.src, ctx.file.src)]

jar = rule(implementation = _jar_impl, attrs = {"src": attr.label(allow_single_file = True)})

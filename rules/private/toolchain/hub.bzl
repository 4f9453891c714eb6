"""The repository that declares every toolchain and downloads nothing."""

load(":platforms.bzl", "PLATFORMS")

visibility("//rules/...")

_TOOLCHAIN = """
toolchain(
    name = "{platform}",
    exec_compatible_with = {constraints},
    target_compatible_with = {constraints},
    toolchain = "{graalvm}",
    toolchain_type = "{toolchain_type}",
)
"""

_UNAVAILABLE = """
unavailable_graalvm(
    name = "{name}",
    message = {message},
    tags = ["manual"],
)
"""

def _graalvm_hub_impl(rctx):
    build = "load(\"{}\", \"unavailable_graalvm\")\n".format(str(Label(":unavailable.bzl")))
    for name, platform in PLATFORMS.items():
        if name in rctx.attr.repositories:
            graalvm = "@{}//:graalvm".format(rctx.attr.repositories[name])
        else:
            graalvm = name + "_unavailable"
            build += _UNAVAILABLE.format(name = graalvm, message = repr(rctx.attr.unavailable[name]))
        build += _TOOLCHAIN.format(
            constraints = repr([str(constraint) for constraint in platform.constraints]),
            graalvm = graalvm,
            platform = name,
            toolchain_type = str(Label("//rules:toolchain_type")),
        )
    rctx.file("BUILD.bazel", build, executable = False)

graalvm_hub = repository_rule(
    implementation = _graalvm_hub_impl,
    doc = "Declares one toolchain for each platform.",
    attrs = {
        "repositories": attr.string_dict(doc = "The repository that holds each platform's GraalVM."),
        "unavailable": attr.string_dict(doc = "Why each of the other platforms has none."),
    },
)

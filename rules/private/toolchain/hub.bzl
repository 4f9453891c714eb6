"""The repository that declares every toolchain and downloads nothing."""

load(":platforms.bzl", "PLATFORMS")

visibility("//rules/...")

_TOOLCHAIN = """
toolchain(
    name = "{name}",
    exec_compatible_with = {exec},
    target_compatible_with = {target},
    target_settings = {settings},
    toolchain = "{toolchain}",
    toolchain_type = "{type}",
)
"""

_CROSS = """
graalvm_cross_toolchain(
    name = "{name}",
    builder = "{builder}",
    tags = ["manual"],
    target = "{target}",
)
"""

_UNAVAILABLE = """
unavailable_graalvm(
    name = "{name}",
    message = {message},
    tags = ["manual"],
)
"""

_CROSS_PAIRS = [("linux_amd64", "linux_arm64"), ("linux_arm64", "linux_amd64")]

def _toolchains(name, builder, target, implementations):
    """Declares one toolchain for each pair of a type and its implementation."""
    return "".join([_TOOLCHAIN.format(
        name = name + "_" + toolchain_type.name,
        exec = [str(constraint) for constraint in PLATFORMS[builder].constraints],
        target = [str(constraint) for constraint in PLATFORMS[target].constraints],
        settings = [] if builder == target else [str(Label("//rules/private:cross_enabled"))],
        toolchain = toolchain,
        type = toolchain_type,
    ) for toolchain_type, toolchain in implementations.items()])

def _graalvm_hub_impl(rctx):
    graalvm_type = Label("//rules:toolchain_type")
    zlib = {Label("//rules/private:zlib_toolchain_type"): Label("//rules/private:zlib")}
    probes = {Label("//rules:c_probe_toolchain_type"): Label("//rules/private:probes_on_target")}
    build = "load(\"{}\", \"graalvm_cross_toolchain\")\n".format(Label("//rules:toolchain.bzl"))
    build += "load(\"{}\", \"unavailable_graalvm\")\n".format(Label(":unavailable.bzl"))
    graalvms = {}
    for name in PLATFORMS:
        if name in rctx.attr.repositories:
            graalvms[name] = "@{}//:graalvm".format(rctx.attr.repositories[name])
        else:
            graalvms[name] = name + "_unavailable"
            build += _UNAVAILABLE.format(name = graalvms[name], message = repr(rctx.attr.unavailable[name]))
        build += _toolchains(name, name, name, {graalvm_type: graalvms[name]} | zlib | probes)
    for builder, target in _CROSS_PAIRS:
        name = builder + "_to_" + target
        build += _CROSS.format(name = name, builder = graalvms[builder], target = graalvms[target])
        build += _toolchains(name, builder, target, {graalvm_type: name} | zlib)
    rctx.file("BUILD.bazel", build, executable = False)

graalvm_hub = repository_rule(
    implementation = _graalvm_hub_impl,
    doc = "Declares the toolchains of each platform, and those that cross between the two of Linux.",
    attrs = {
        "repositories": attr.string_dict(doc = "The repository that holds each platform's GraalVM."),
        "unavailable": attr.string_dict(doc = "Why each of the other platforms has none."),
    },
)

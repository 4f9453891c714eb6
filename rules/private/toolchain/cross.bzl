"""The toolchains of a build for another CPU."""

load(":graalvm_toolchain.bzl", "GraalVMInfo")

visibility("//rules/...")

def _is_target_library(path):
    directory = path.rpartition("/")[0]
    return path.startswith(("include/", "lib/static/", "lib/svm/clibraries/")) or directory == "lib" and path.endswith(".so")

def _graalvm_cross_toolchain_impl(ctx):
    builder = ctx.attr.builder[platform_common.ToolchainInfo].graalvm
    target = ctx.attr.target[platform_common.ToolchainInfo].graalvm
    if builder.os != "linux" or target.os != "linux":
        fail("GraalVM cross-compiles only from Linux to Linux")
    if (builder.version, builder.distribution) != (target.version, target.distribution):
        fail("a cross build needs the same GraalVM for both CPUs, but {} has {} {} and {} has {} {}; change the graalvm tags in MODULE.bazel".format(
            *[field for graalvm in (builder, target) for field in (graalvm.cpu, graalvm.distribution, graalvm.version)]
        ))
    home = target.release.path.removesuffix("release")
    libraries = [file for file in target.files.to_list() if _is_target_library(file.path.removeprefix(home))]
    fields = {name: getattr(builder, name) for name in dir(builder) if name not in ("to_json", "to_proto")}
    fields["target"] = struct(cpu = target.cpu, files = depset([target.release] + libraries), release = target.release)
    return [platform_common.ToolchainInfo(graalvm = GraalVMInfo(**fields))]

graalvm_cross_toolchain = rule(
    implementation = _graalvm_cross_toolchain_impl,
    doc = "One GraalVM's builder with another's libraries, for a `toolchain` of type `@rules_aot//rules:toolchain_type`.",
    attrs = {
        "builder": attr.label(doc = "The `graalvm_toolchain` of the execution platform.", mandatory = True, providers = [platform_common.ToolchainInfo]),
        "target": attr.label(doc = "The `graalvm_toolchain` of the target platform.", mandatory = True, providers = [platform_common.ToolchainInfo]),
    },
    provides = [platform_common.ToolchainInfo],
)

def _c_probe_toolchain_impl(ctx):
    if ctx.attr.emulator and ctx.attr.results:
        fail("set emulator or results, not both")
    return [platform_common.ToolchainInfo(
        emulator = ctx.attr.emulator[DefaultInfo].files_to_run if ctx.attr.emulator else None,
        results = ctx.files.results,
    )]

c_probe_toolchain = rule(
    implementation = _c_probe_toolchain_impl,
    doc = "How the builder's C probes get their answers, for a `toolchain` of type `@rules_aot//rules:c_probe_toolchain_type`. With no attribute they run as they are, on an execution platform of the target's kind.",
    attrs = {
        "emulator": attr.label(doc = "A program, such as a static `qemu-aarch64`, that runs the executable named by its argument.", allow_files = True, executable = True, cfg = "exec"),
        "results": attr.label_list(doc = "The files of `@rules_aot//rules:c_probes` from an earlier build, in one directory.", allow_files = True),
    },
    provides = [platform_common.ToolchainInfo],
)

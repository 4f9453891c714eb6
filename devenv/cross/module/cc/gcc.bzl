"""A C toolchain whose every file is a declared input."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path", "with_feature_set")
load("@rules_cc//cc:defs.bzl", "cc_toolchain")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")

_COMPILE = [ACTION_NAMES.assemble, ACTION_NAMES.c_compile, ACTION_NAMES.preprocess_assemble]
_LINK = [ACTION_NAMES.cpp_link_dynamic_library, ACTION_NAMES.cpp_link_executable, ACTION_NAMES.cpp_link_nodeps_dynamic_library]

def _flags(actions, flags, mode = None):
    return flag_set(
        actions = actions,
        flag_groups = [flag_group(flags = flags)],
        with_features = [with_feature_set(features = [mode])] if mode else [],
    )

def _gcc_config_impl(ctx):
    triple = ctx.attr.cpu + "-conda-linux-gnu"
    gcc = "gcc/{}/bin/{}-gcc".format(ctx.attr.cpu, triple)
    binutils = "gcc/{}/{}/bin/".format(ctx.attr.cpu, triple)
    flags = [
        # Otherwise gcc follows the sandbox's links, and finds files that were not declared.
        _flags(_COMPILE + _LINK, ["-no-canonical-prefixes"]),
        _flags(_COMPILE, ["-fno-canonical-system-headers"]),
        _flags(_COMPILE, ["-g"], mode = "dbg"),
        _flags(_COMPILE, ["-O2", "-DNDEBUG", "-ffunction-sections", "-fdata-sections"], mode = "opt"),
        _flags(_LINK, ["-Wl,-z,relro,-z,now"]),
        _flags(_LINK, ["-Wl,--gc-sections"], mode = "opt"),
    ]
    if ctx.attr.libc == "musl":
        flags += [_flags(_COMPILE + _LINK, ["-mmusl"]), _flags([ACTION_NAMES.cpp_link_executable], ["-static"])]
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        builtin_sysroot = "/".join([ctx.label.workspace_root, ctx.label.package, ctx.attr.sysroot]),
        compiler = "gcc",
        features = [
            feature(name = "dbg"),
            feature(name = "opt"),
            feature(name = "supports_pic", enabled = True),
            feature(name = "default_flags", enabled = True, flag_sets = flags),
        ],
        target_cpu = ctx.attr.cpu,
        target_libc = ctx.attr.libc,
        target_system_name = triple,
        tool_paths = [tool_path(name = name, path = gcc) for name in ["cpp", "gcc"]] +
                     [tool_path(name = name, path = binutils + name) for name in ["ar", "ld", "nm", "objcopy", "objdump", "strip"]],
        toolchain_identifier = ctx.label.name,
    )

_gcc_config = rule(
    implementation = _gcc_config_impl,
    attrs = {name: attr.string(mandatory = True) for name in ["cpu", "libc", "sysroot"]},
)

def gcc_toolchain(name, cpu, libc):
    """Declares a `toolchain` that runs on Linux amd64.

    Args:
      name: Also the directory in `sysroots`.
      cpu: The target's, and the directory in `gcc`.
      libc: The C library in the sysroot.
    """
    gcc = "gcc/" + cpu
    sysroot = "sysroots/" + name
    programs = native.glob([gcc + "/**"], exclude = [gcc + "/lib/gcc/**"])
    headers = native.glob([gcc + "/lib/gcc/**/*.h", sysroot + "/usr/include/**"])
    libraries = native.glob([gcc + "/lib/gcc/*/*/*.*", sysroot + "/lib/*"])
    for group, files in dict(all = headers + libraries, compile = headers, link = libraries, programs = []).items():
        native.filegroup(name = name + "_" + group, srcs = programs + files)
    _gcc_config(name = name + "_config", cpu = cpu, libc = libc, sysroot = sysroot)
    cc_toolchain(
        name = name + "_cc",
        all_files = name + "_all",
        ar_files = name + "_programs",
        as_files = name + "_compile",
        compiler_files = name + "_compile",
        dwp_files = name + "_programs",
        linker_files = name + "_link",
        objcopy_files = name + "_programs",
        strip_files = name + "_programs",
        toolchain_config = name + "_config",
    )
    native.toolchain(
        name = name,
        exec_compatible_with = ["@platforms//cpu:x86_64", "@platforms//os:linux"],
        target_compatible_with = ["@platforms//cpu:" + cpu, "@platforms//os:linux"],
        toolchain = name + "_cc",
        toolchain_type = "@bazel_tools//tools/cpp:toolchain_type",
    )

"""What the builder needs of Bazel's C toolchain."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")

visibility("//rules/...")

CC_TOOLCHAIN = Label("@bazel_tools//tools/cpp:toolchain_type")

C_TOOLCHAIN_ATTRS = {
    "static_zlib": attr.label(doc = "The `cc_library` that is linked as zlib.", default = "@zlib", providers = [CcInfo]),
    "_host_cc": attr.label(default = "@graalvm_host_cc//:facts.txt", allow_single_file = True),
}

def _zlib(ctx):
    archives = [
        library.pic_static_library or library.static_library
        for linker_input in ctx.attr.static_zlib[CcInfo].linking_context.linker_inputs.to_list()
        for library in linker_input.libraries
    ]
    if len(archives) != 1 or not archives[0]:
        fail("static_zlib: {} must provide exactly one static library".format(ctx.attr.static_zlib.label))
    return archives[0]

def _is_detected(compiler):
    """Whether the compiler is the host's, so that Bazel does not know its files."""
    return compiler.startswith("/") or compiler[1:2] == ":" or "local_config_" in compiler

def c_toolchain(ctx, toolchain, os, debug):
    """Returns the compiler, its flags and environment, zlib, and the files behind them.

    Args:
      ctx: The image's context.
      toolchain: The resolved C toolchain.
      os: The target's operating system.
      debug: Whether the linker must keep debug info.
    """
    cc = getattr(toolchain, "cc", toolchain)
    features = cc_common.configure_features(
        ctx = ctx,
        cc_toolchain = cc,
        requested_features = ctx.features,
        unsupported_features = ctx.disabled_features,
    )
    compiling = dict(
        feature_configuration = features,
        action_name = ACTION_NAMES.c_compile,
        variables = cc_common.create_compile_variables(
            cc_toolchain = cc,
            feature_configuration = features,
            user_compile_flags = ctx.fragments.cpp.copts + ctx.fragments.cpp.conlyopts,
            use_pic = os != "windows",
        ),
    )
    linking = dict(
        feature_configuration = features,
        action_name = ACTION_NAMES.cpp_link_executable,
        variables = cc_common.create_link_variables(
            cc_toolchain = cc,
            feature_configuration = features,
            user_link_flags = ctx.fragments.cpp.linkopts,
            must_keep_debug = debug,
        ),
    )
    compiler = cc_common.get_tool_for_action(feature_configuration = features, action_name = ACTION_NAMES.c_compile)

    # Bazel's flags for MSVC are for compiling only or for link.exe, and the builder does both
    # through cl.exe. Windows also has zlib inside the JDK's own libraries.
    posix = os != "windows"
    zlib = _zlib(ctx) if posix else None
    return struct(
        compiler = compiler,
        flags = cc_common.get_memory_inefficient_command_line(**compiling) if posix else [],
        link_flags = cc_common.get_memory_inefficient_command_line(**linking) if posix else [],
        env = cc_common.get_environment_variables(**compiling) | cc_common.get_environment_variables(**linking),
        zlib = zlib,
        files = depset(
            ([zlib] if zlib else []) + ([ctx.file._host_cc] if _is_detected(compiler) else []),
            transitive = [cc.all_files],
        ),
    )

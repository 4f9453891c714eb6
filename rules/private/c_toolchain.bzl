"""What the builder needs of Bazel's C toolchain."""

load("@rules_cc//cc:action_names.bzl", "ACTION_NAMES")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load(":tool.bzl", "CC_TOOLCHAIN")

visibility("//rules/...")

C_TOOLCHAIN_ATTRS = {
    "_host_cc": attr.label(default = "@graalvm_host_cc//:facts.txt", allow_single_file = True),
}

def _is_detected(compiler):
    """Whether the compiler is the host's, so that Bazel does not know its files."""
    return compiler.startswith("/") or compiler[1:2] == ":" or "local_config_" in compiler

def c_toolchain(ctx, toolchains, os, debug = False):
    """Asks the C toolchain how it compiles and links.

    Args:
      ctx: The context of a rule with C_TOOLCHAIN_ATTRS.
      toolchains: Those of the exec group that runs the compiler.
      os: The target's operating system.
      debug: Whether the linker must keep debug info.

    Returns:
      A struct of the compiler, its flags and environment, and the files behind them.
    """
    toolchain = toolchains[CC_TOOLCHAIN]
    if not toolchain:
        fail("no C toolchain builds for {} where GraalVM runs; register one, as for a cc_binary".format(ctx.fragments.platform.platform))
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
    # through cl.exe.
    posix = os != "windows"
    host_facts = ctx.file._host_cc if _is_detected(compiler) else None
    return struct(
        compiler = compiler,
        flags = cc_common.get_memory_inefficient_command_line(**compiling) if posix else [],
        link_flags = cc_common.get_memory_inefficient_command_line(**linking) if posix else [],
        env = cc_common.get_environment_variables(**compiling) | cc_common.get_environment_variables(**linking),
        files = depset([host_facts] if host_facts else [], transitive = [cc.all_files]),
        features = features,
        host_facts = host_facts,
        toolchain = cc,
    )

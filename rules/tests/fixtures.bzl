"""Stand-ins for analysis tests, which run no action."""

load("@rules_cc//cc:action_names.bzl", "ALL_CC_COMPILE_ACTION_NAMES", "ALL_CC_LINK_ACTION_NAMES")
load("@rules_cc//cc:cc_toolchain_config_lib.bzl", "feature", "flag_group", "flag_set", "tool_path")
load("@rules_cc//cc/common:cc_common.bzl", "cc_common")
load("@rules_java//java/common:java_info.bzl", "JavaInfo")

def _empty_impl(ctx):
    file = ctx.actions.declare_file(ctx.label.name)
    ctx.actions.write(file, "")
    return [DefaultInfo(files = depset([file]))] + ([JavaInfo(file, file)] if file.extension == "jar" else [])

empty = rule(implementation = _empty_impl, doc = "An empty file with the target's name. A jar is a prebuilt library.")

def _pinned_cc_config_impl(ctx):
    return cc_common.create_cc_toolchain_config_info(
        ctx = ctx,
        toolchain_identifier = "pinned",
        compiler = "gcc",
        target_cpu = "k8",
        target_libc = "glibc",
        target_system_name = "linux",
        builtin_sysroot = "pinned/sysroot",
        tool_paths = [tool_path(name = name, path = "pinned/" + name) for name in ["ar", "cpp", "gcc", "ld", "nm", "objdump", "strip"]],
        features = [feature(name = "pinned", enabled = True, flag_sets = [
            flag_set(actions = ALL_CC_COMPILE_ACTION_NAMES, flag_groups = [flag_group(flags = ["-DPINNED"])]),
            flag_set(actions = ALL_CC_LINK_ACTION_NAMES, flag_groups = [flag_group(flags = ["-lpinned"])]),
        ])],
    )

pinned_cc_config = rule(implementation = _pinned_cc_config_impl)

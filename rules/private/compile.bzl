"""The action that runs native-image."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load("@rules_cc//cc/common:cc_info.bzl", "CcInfo")
load(":c_probes.bzl", "CProbesInfo")
load(":c_toolchain.bzl", "C_TOOLCHAIN_ATTRS", "c_toolchain")
load(":class_path.bzl", "add_class_path")
load(":outputs.bzl", "declare_outputs")
load(":process.bzl", "may_generate_main_class")
load(":report.bzl", "REPORT_ATTRS", "admit")
load(":sizes.bzl", "SIZES", "memory_mb")
load(":tool.bzl", "BUILDER_TOOLCHAINS", "COMPILE_GROUP", "add_builder", "add_text", "expand", "find_graalvm", "tool_args", "tool_attr")
load(":zlib.bzl", "ZLIB_TOOLCHAIN", "zlib_archive")

visibility("//rules/...")

COMPILE_EXEC_GROUPS = {
    COMPILE_GROUP: exec_group(toolchains = BUILDER_TOOLCHAINS + [config_common.toolchain_type(ZLIB_TOOLCHAIN, mandatory = False)]),
}

COMPILE_ATTRS = C_TOOLCHAIN_ATTRS | REPORT_ATTRS | {
    "allow_fallback": attr.bool(doc = "Must be False: no fallback image is ever built."),
    "coverage": attr.bool(doc = "Must be False: the supported GraalVM versions have no coverage tool."),
    "data": attr.label_list(doc = "Files for run time, or for `extra_args`.", allow_files = True),
    "env": attr.string_dict(doc = "The environment under `bazel run`, as `args` are the arguments. Locations and Make variables are expanded."),
    "executable_name": attr.string(doc = "The output's name without an extension, in which `%target%` is the target's name. The default is that name, after `lib` for a shared library."),
    "pgo_instrument": attr.bool(doc = "Whether the image records a profile, which needs Oracle GraalVM."),
    "pgo_profiles": attr.label_list(doc = "Profiles for profile-guided optimization, which needs Oracle GraalVM.", allow_files = True),
    "shared_library": attr.bool(doc = "Whether to build a shared library in place of an executable."),
    "static_zlib": attr.label(doc = "A `cc_library` to link in place of the module zlib.", providers = [CcInfo]),
    "_builder_size": attr.label(default = "//rules:builder_size"),
    "_c_probes": attr.label(default = "//rules:c_probes"),
    "_compile_tool": tool_attr(cfg = config.exec(COMPILE_GROUP)),
}

_NO_PROBES = """a build for {cpu} must run the builder's C probes on that CPU, once. Supply one of:
  - an execution platform for linux {cpu}, such as a remote worker
  - a c_probe_toolchain with an emulator, such as qemu
  - a c_probe_toolchain with the results of an earlier build
See docs/platforms.md of rules_aot."""

def _check(ctx, inputs, options):
    if not inputs.path.main_class and not ctx.attr.shared_library and not may_generate_main_class(inputs.path):
        fail("set main_class, or shared_library = True")
    if ctx.attr.allow_fallback:
        fail("allow_fallback: a fallback image needs a JVM to run, so none is ever built; remove the attribute and add the missing native_hints")
    if ctx.attr.coverage:
        fail("coverage: GraalVM 21 and later have no --tool:coverage; remove the attribute")

    # rules_graalvm has an attribute of this name, and its users must not lose their optimization unnoticed.
    for profile in options.profiles:
        if profile.endswith(".iprof") or profile.startswith((":", "@")) or "//" in profile:
            fail("profiles: %r is a file or label, and these are the framework's profiles; for profile-guided optimization, rename the attribute to pgo_profiles" % profile)

def _add_options(ctx, args, options, debug):
    for flag, value in {
        "--cc-flag": options.c_compiler_option,
        "--gc": options.gc,
        "--link": options.link,
        "--locale": options.locales,
        "--march": options.march,
        "--max-heap-size": options.max_heap_size,
        "--min-heap-size": options.min_heap_size,
        "--monitoring": options.monitoring,
        "--optimization": options.optimization_mode or ("2" if ctx.var["COMPILATION_MODE"] == "opt" else ""),
        "--system-property": options.system_properties,
        "--url-protocol": options.url_protocols,
    }.items():
        add_text(args, flag, value)
    args.add_all([flag for flag, value in {
        "--debug": debug,
        "--pgo-instrument": ctx.attr.pgo_instrument,
        "--shared": ctx.attr.shared_library,
        "--skip-cc-check": not options.check_toolchains,
    }.items() if value])
    args.add_all(ctx.files.pgo_profiles, format_each = "--pgo-profile=%s")

def _add_target_files(ctx, args, graalvm, toolchains):
    """Adds zlib and what a cross build needs, and returns their files."""
    files = []
    if graalvm.os != "windows":  # There it is inside the JDK's own libraries.
        files.append(zlib_archive(ctx.attr.static_zlib or toolchains[ZLIB_TOOLCHAIN].library))
        args.add(files[0], format = "--zlib=%s")
    if not graalvm.target:
        return depset(files)
    probes = ctx.attr._c_probes[CProbesInfo]
    if not probes.files:
        fail(_NO_PROBES.format(cpu = graalvm.target.cpu))
    args.add(probes.directory, format = "--probes=%s")
    return depset(files + probes.files, transitive = [graalvm.target.files])

def compile(ctx, inputs, options):
    """Declares the action, and the size check after it.

    Args:
      ctx: The context of a rule with COMPILE_ATTRS and COMPILE_EXEC_GROUPS.
      inputs: A CompileInputsInfo.
      options: From settings.

    Returns:
      A struct for image_providers.
    """
    _check(ctx, inputs, options)
    toolchains = ctx.exec_groups[COMPILE_GROUP].toolchains
    graalvm = find_graalvm(ctx, toolchains)
    debug = options.debug or ctx.var["COMPILATION_MODE"] == "dbg"
    size = options.builder_size or ctx.attr._builder_size[BuildSettingInfo].value
    c = c_toolchain(ctx, toolchains, graalvm.os, debug)
    outputs = declare_outputs(ctx, graalvm.os)
    unchecked = ctx.actions.declare_file(outputs["out"].basename + ".unchecked", sibling = outputs["out"])
    written = outputs | {"out": unchecked}
    extra_args = [expand(ctx, "extra_args", arg) for arg in options.extra_args]

    # The rest of data is for run time, and a change in it must not cost a compile.
    named_data = [file for file in ctx.files.data if any([file.path in arg for arg in extra_args])]

    args = tool_args(ctx)
    args.add(inputs.manifest)
    add_class_path(args, inputs.path, inputs.framework_jars)
    add_builder(args, graalvm, c)
    target_files = _add_target_files(ctx, args, graalvm, toolchains)
    _add_options(ctx, args, options, debug)
    args.add(memory_mb(size), format = "--memory=%s")
    args.add_all(named_data, format_each = "--file=%s", expand_directories = False)
    add_text(args, "--final-name", outputs["out"].basename)
    for flag, file in written.items():
        args.add_all([file], format_each = "--" + flag + "=%s", expand_directories = False)
    args.add("--")
    add_text(args, None, [arg for arg in extra_args if arg])

    ctx.actions.run(
        executable = ctx.executable._compile_tool,
        arguments = ["compile", args],
        inputs = depset(
            [inputs.manifest] + inputs.framework_jars + named_data + ctx.files.pgo_profiles,
            transitive = [inputs.path.jars, c.files, target_files],
        ),
        tools = graalvm.files,
        outputs = written.values(),
        env = c.env,
        execution_requirements = {"block-network": ""},
        exec_group = COMPILE_GROUP,
        resource_set = SIZES[size],
        mnemonic = "NativeImageCompile",
        progress_message = "Compiling native image %{label}",
    )
    admit(ctx, unchecked, outputs)
    return struct(c = c, cpu = (graalvm.target or graalvm).cpu, link = options.link or "dynamic", os = graalvm.os, outputs = outputs)

"""The action that runs native-image."""

load("@bazel_skylib//rules:common_settings.bzl", "BuildSettingInfo")
load(":c_toolchain.bzl", "CC_TOOLCHAIN", "C_TOOLCHAIN_ATTRS", "c_toolchain")
load(":class_path.bzl", "add_class_path")
load(":sizes.bzl", "SIZES", "memory_mb")
load(":tool.bzl", "GRAALVM_TOOLCHAIN", "add_text", "tool_args")

visibility("//rules/...")

COMPILE_GROUP = "native_image"

COMPILE_EXEC_GROUPS = {COMPILE_GROUP: exec_group(toolchains = [GRAALVM_TOOLCHAIN, CC_TOOLCHAIN])}

COMPILE_ATTRS = C_TOOLCHAIN_ATTRS | {
    "executable_name": attr.string(doc = "The output's name without an extension, in which `%target%` is the target's name. The default is that name, after `lib` for a shared library."),
    "pgo_profiles": attr.label_list(doc = "Profiles for profile-guided optimization, which needs Oracle GraalVM.", allow_files = True),
    "shared_library": attr.bool(doc = "Whether to build a shared library in place of an executable."),
    "_builder_size": attr.label(default = "//rules:builder_size"),
    "_compile_tool": attr.label(default = "//tools/aot", executable = True, cfg = config.exec(COMPILE_GROUP)),
}

_LIBRARY_EXTENSIONS = {"linux": ".so", "macos": ".dylib", "windows": ".dll"}

# Bazel adds the first two to the actions of Apple's toolchain, and Windows programs need the third.
_SYSTEM_ENVIRONMENT = {"linux": [], "macos": ["DEVELOPER_DIR", "SDKROOT"], "windows": ["SYSTEMROOT"]}

def _declare_outputs(ctx, os):
    name = ctx.attr.executable_name.replace("%target%", ctx.label.name)
    if ctx.attr.shared_library:
        directory, slash, base = ctx.label.name.rpartition("/")
        name = name or directory + slash + ("" if os == "windows" else "lib") + base
        extension = _LIBRARY_EXTENSIONS[os]
    else:
        name = name or ctx.label.name
        extension = ".exe" if os == "windows" else ""
    return struct(
        out = ctx.actions.declare_file(name + extension),
        libraries = ctx.actions.declare_directory(name + ".libs"),
        headers = ctx.actions.declare_directory(name + ".include"),
        debug_info = ctx.actions.declare_directory(name + ".debug_info"),
        report = ctx.actions.declare_directory(name + ".report"),
        log = ctx.actions.declare_file(name + ".log"),
    )

def _add_options(args, options):
    for flag, value in {
        "--gc": options.gc,
        "--locale": options.locales,
        "--march": options.march,
        "--max-heap-size": options.max_heap_size,
        "--min-heap-size": options.min_heap_size,
        "--monitoring": options.monitoring,
        "--system-property": options.system_properties,
        "--url-protocol": options.url_protocols,
    }.items():
        add_text(args, flag, value)

def _add_c_toolchain(args, c, os, options):
    args.add(c.compiler, format = "--cc=%s")
    add_text(args, "--cc-flag", c.flags + options.c_compiler_option)
    add_text(args, "--link-flag", c.link_flags)
    add_text(args, "--cc-env", [name for name in c.env if name != "PWD"] + _SYSTEM_ENVIRONMENT[os])
    if c.zlib:
        args.add(c.zlib, format = "--zlib=%s")
    if not options.check_toolchains:
        args.add("--skip-cc-check")

def expand(ctx, attribute, text):
    """Expands Make variables and the locations of the image's data."""
    return ctx.expand_make_variables(attribute, ctx.expand_location(text, ctx.attr.data), {})

def compile(ctx, graalvm, path, framework_jars, manifest, options):
    """Declares the action.

    Args:
      ctx: The image's context.
      graalvm: The GraalVMInfo of the compile's execution platform.
      path: From class_path.
      framework_jars: From process.
      manifest: From merge.
      options: From settings.

    Returns:
      A struct of the outputs, named as the command's flags are.
    """
    mode = ctx.var["COMPILATION_MODE"]
    debug = options.debug or mode == "dbg"
    size = options.builder_size or ctx.attr._builder_size[BuildSettingInfo].value
    c = c_toolchain(ctx, ctx.exec_groups[COMPILE_GROUP].toolchains[CC_TOOLCHAIN], graalvm.os, debug)
    outputs = _declare_outputs(ctx, graalvm.os)
    output_files = {name: getattr(outputs, name) for name in ["out", "libraries", "headers", "debug_info", "report", "log"]}
    extra_args = [expand(ctx, "extra_args", arg) for arg in options.extra_args]

    # The rest of data is for run time, and a change in it must not cost a compile.
    named_data = [file for file in ctx.files.data if any([file.path in arg for arg in extra_args])]

    args = tool_args(ctx)
    args.add(manifest)
    add_class_path(args, path, framework_jars)
    args.add(graalvm.native_image, format = "--native-image=%s")
    args.add(graalvm.distribution, format = "--distribution=%s")
    args.add(memory_mb(size), format = "--memory=%s")
    args.add(options.optimization_mode or ("2" if mode == "opt" else "b"), format = "--optimization=%s")
    if debug:
        args.add("--debug")
    if ctx.attr.shared_library:
        args.add("--shared")
    _add_options(args, options)
    _add_c_toolchain(args, c, graalvm.os, options)
    args.add_all(ctx.files.pgo_profiles, format_each = "--pgo-profile=%s")
    args.add_all(named_data, format_each = "--file=%s", expand_directories = False)
    for name, file in output_files.items():
        args.add_all([file], format_each = "--{}=%s".format(name.replace("_", "-")), expand_directories = False)
    args.add("--")
    add_text(args, None, [arg for arg in extra_args if arg])

    ctx.actions.run(
        executable = ctx.executable._compile_tool,
        arguments = ["compile", args],
        inputs = depset([manifest] + framework_jars + named_data + ctx.files.pgo_profiles, transitive = [path.jars, c.files]),
        tools = graalvm.files,
        outputs = output_files.values(),
        env = c.env,
        execution_requirements = {"block-network": ""},
        exec_group = COMPILE_GROUP,
        resource_set = SIZES[size],
        mnemonic = "NativeImageCompile",
        progress_message = "Compiling native image %{label}",
    )
    return outputs

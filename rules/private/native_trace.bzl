"""The native_trace macro: hints from a run, as a cached target or as a checked-in file."""

load("@rules_java//java/common:java_common.bzl", "java_common")
load("@rules_java//java/common:java_info.bzl", "JavaInfo")
load(":inputs.bzl", "CompileInputsInfo", "INPUT_ATTRS")
load(":macros.bzl", "manual_tags")
load(":native_hints.bzl", "native_hints")
load(":platforms.bzl", "native_image_inputs")
load(":providers.bzl", "NativeHintsInfo")
load(":settings.bzl", "SETTING_ATTRS")
load(":tool.bzl", "GRAALVM_TOOLCHAIN", "JDK_TOOLCHAINS", "add_text", "tool_args")
load(":workload.bzl", "add_workload", "expand_paths", "workload_attrs", "workload_launcher")

visibility("//rules/...")

_FILE_NAME = "reachability-metadata.json"

_ATTRS = {
    "agent_output": attr.label_list(doc = "Files or directories from GraalVM's tracing agent, to merge into the hints.", allow_files = True),
    "inputs": attr.label(providers = [CompileInputsInfo]),
}

def _resources(_os, _inputs):
    return {"cpu": 1, "memory": 1 << 10}

def _cached_impl(ctx):
    hints = ctx.actions.declare_directory(ctx.label.name + ".hints")
    args = tool_args(ctx)
    runfiles = add_workload(ctx, args, ctx.attr.inputs[CompileInputsInfo], in_runfiles = False)
    args.add_all([hints], format_each = "--out=%s", expand_directories = False)
    add_text(args, None, ["--"] + [expand_paths(ctx, "args", arg, in_runfiles = False) for arg in ctx.attr.args])
    ctx.actions.run(
        executable = ctx.executable._aot,
        arguments = ["trace", args],
        inputs = runfiles.files,
        tools = [target[DefaultInfo].files_to_run for target in ctx.attr.data + ([ctx.attr.driver] if ctx.attr.driver else []) if target[DefaultInfo].files_to_run.runfiles_manifest],
        outputs = [hints],
        execution_requirements = {"block-network": ""},
        resource_set = _resources,
        toolchain = GRAALVM_TOOLCHAIN,
        mnemonic = "NativeImageTrace",
        progress_message = "Tracing %{label}",
        use_default_shell_env = True,
    )
    return [
        DefaultInfo(files = depset([hints])),
        NativeHintsInfo(declarations = depset(), files = depset([hints])),
        java_common.merge([]),
    ]

native_trace_action = rule(
    implementation = _cached_impl,
    attrs = workload_attrs("exec") | _ATTRS | {"args": attr.string_list(doc = "Arguments for the application, with the `$(location)` of `data`.")},
    fragments = ["platform"],
    provides = [JavaInfo, NativeHintsInfo],
    toolchains = JDK_TOOLCHAINS,
)

def _checked_in_impl(ctx):
    # The test finds the file among its runfiles, and the update in the workspace, by the same path.
    stored = ctx.files.stored
    flags = ["--out=" + (stored[0].short_path if stored else ctx.attr.path), "--update-by=" + ctx.attr.update_by]
    return [workload_launcher(ctx, "trace", ctx.attr.inputs[CompileInputsInfo], flags + (["--check"] if stored else []), stored)]

_CHECKED_IN = {
    "attrs": workload_attrs("target") | _ATTRS | {
        "path": attr.string(),
        "stored": attr.label(allow_single_file = True),
        "update_by": attr.string(),
    },
    "fragments": ["platform"],
    "toolchains": JDK_TOOLCHAINS,
}

native_trace_update = rule(implementation = _checked_in_impl, executable = True, **_CHECKED_IN)
native_trace_test = rule(implementation = _checked_in_impl, test = True, **_CHECKED_IN)

_COMMON = ["compatible_with", "deprecation", "tags", "target_compatible_with", "testonly", "visibility"]
_OF_TESTS = ["flaky", "size", "timeout"]

def _take(kwargs, names):
    return {name: kwargs.pop(name) for name in names if name in kwargs}

def native_trace(name, file = None, **kwargs):
    """Records the hints that a program lacks. List it in the `deps` of the program's native_image.

    Args:
      name: The target's name.
      file: A checked-in file of this package to keep the hints in. `NAME.update` writes it, and
        `NAME_test` fails if it is stale. Without it, the hints are the output of a cached action.
      **kwargs: The attributes of all rules, and with `file` a test's `size`, `timeout` and `flaky`.
    """
    common = _take(kwargs, _COMMON)
    manual = {"tags": manual_tags(common.get("tags"))}

    # The program gets a manifest of its own, since that of its image waits for these hints.
    native_image_inputs(
        name = name + ".inputs",
        application = name,
        **(_take(kwargs, SETTING_ATTRS | INPUT_ATTRS) | common | manual | {"visibility": ["//visibility:private"]})
    )
    kwargs["inputs"] = name + ".inputs"
    if not file:
        native_trace_action(name = name, **(kwargs | common))
        return
    if type(file) != "string" or ":" in file or not file.endswith(_FILE_NAME):
        fail("file must be a path in this package that ends in {}, not {}".format(_FILE_NAME, repr(file)))

    native_hints(name = name, srcs = [file], **common)
    of_tests = _take(kwargs, _OF_TESTS)
    kwargs["update_by"] = "//{}:{}.update".format(native.package_name(), name)
    path = (native.package_name() + "/" + file).removeprefix("/")
    native_trace_update(name = name + ".update", path = path, **(kwargs | common | manual | {"testonly": True}))
    native_trace_test(name = name + "_test", stored = file, **(kwargs | common | of_tests | {"testonly": True}))

"""What native_verify_test and native_trace share: a workload, and the call of the recorder that runs it."""

load("@rules_java//java/common:java_info.bzl", "JavaInfo")
load(":class_path.bzl", "class_path", "class_path_aspect", "data_runfiles")
load(":launcher.bzl", "add_java_home", "add_runfiles", "launcher", "launcher_args")
load(":process.bzl", "process")
load(":recorder.bzl", "compile_recorder")
load(":tool.bzl", "add_text", "expand", "find_graalvm", "tool_attr")

visibility("//rules/...")

def workload_attrs(driver_cfg):
    """Returns the attributes.

    Args:
      driver_cfg: "exec" if an action runs the workload, and else "target".
    """
    return {
        "data": attr.label_list(doc = "Files that the workload reads.", allow_files = True),
        "driver": attr.label(doc = "A program that exercises the application.", allow_files = True, executable = True, cfg = driver_cfg),
        "driver_args": attr.string_list(doc = "Arguments for the driver, with the `$(location)` of `data`."),
        "env": attr.string_dict(doc = "The workload's environment, with the `$(location)` of `data`."),
        "graalvm": attr.label(doc = "The image's `graalvm`, if it has one.", providers = [platform_common.ToolchainInfo], cfg = "exec"),
        "start_app": attr.bool(doc = "If False, the driver starts the application itself, as `$APP`.", default = True),
        "test_classes": attr.string_list(doc = "The classes of `tests` to run. Default: all."),
        "tests": attr.label_list(doc = "Libraries with JUnit 4 or 5 tests, to run in place of the application.", providers = [JavaInfo], aspects = [class_path_aspect]),
        "_aot": tool_attr(),
        "_recorder": attr.label(default = "//rules/private/recorder"),
    }

def _check_workload(attrs):
    if attrs.tests and attrs.driver:
        fail("set either tests or driver")
    if attrs.test_classes and not attrs.tests:
        fail("test_classes needs tests")
    if not attrs.driver and (attrs.driver_args or not attrs.start_app):
        fail("driver_args and start_app = False need a driver")

def _add_paths(args, flag, files):
    args.add_all(files, format_each = flag + "=%s", expand_directories = False)

def expand_paths(ctx, attribute, text, in_runfiles):
    """Is `expand`, with `$(location)` standing for a file where the workload finds it."""
    return expand(ctx, attribute, text.replace("$(location", "$(rootpath") if in_runfiles else text)

def add_workload(ctx, args, inputs, in_runfiles):
    """Adds the flags that `aot verify` and `aot trace` share.

    Args:
      ctx: The context of a rule with workload_attrs.
      args: From launcher_args if in_runfiles, and else from tool_args.
      inputs: The program's CompileInputsInfo.
      in_runfiles: Whether the command runs as a target, and not as an action.

    Returns:
      The runfiles that the command reads, without the driver's.
    """
    _check_workload(ctx.attr)
    graalvm = find_graalvm(ctx, ctx.toolchains)
    add_files = add_runfiles if in_runfiles else _add_paths
    files = {
        "--classpath": inputs.path.jars,
        "--driver": depset([ctx.executable.driver] if ctx.attr.driver else []),
        "--framework-jar": depset(inputs.framework_jars),
        "--include": depset(getattr(ctx.files, "agent_output", [])),
        "--manifest": depset([inputs.manifest]),
        "--recorder": depset([compile_recorder(ctx, graalvm)] if ctx.attr.graalvm else ctx.files._recorder),
    }
    data = [inputs.path.runfiles, data_runfiles(ctx, ctx.attr.data)]
    if ctx.attr.tests:
        path = class_path(ctx, ctx.attr.tests, inputs.path)
        tests = [output.class_jar for target in ctx.attr.tests for output in target[JavaInfo].java_outputs]

        # With the application's AOT output active, Spring's tests start only from their own.
        generated = [jar for jar in process(ctx, graalvm, path, inputs.options, tests) if jar.basename == "spring-aot.jar"]
        files["--tests"] = depset(tests)
        files["--test-classpath"] = depset(generated, transitive = [path.jars], order = "preorder")
        data.append(path.runfiles)

    for flag, paths in files.items():
        add_files(args, flag, paths)
    if in_runfiles:
        add_java_home(args, graalvm)
    else:
        args.add(graalvm.release.dirname, format = "--java-home=%s")
    if not ctx.attr.start_app:
        args.add("--no-start")
    add_text(args, "--driver-arg", [expand_paths(ctx, "driver_args", arg, in_runfiles) for arg in ctx.attr.driver_args])
    add_text(args, "--env", {name: expand_paths(ctx, "env", value, in_runfiles) for name, value in ctx.attr.env.items()})
    add_text(args, "--test-class", ctx.attr.test_classes)
    add_text(args, "--locale", inputs.options.locales)
    add_text(args, "--url-protocol", inputs.options.url_protocols)
    add_text(args, "--builder-arg", inputs.options.extra_args)
    add_text(args, "--suppress", inputs.options.suppress + getattr(ctx.attr, "suppress", []))
    return ctx.runfiles(transitive_files = depset(transitive = files.values() + [graalvm.jdk_files])).merge_all(data)

def workload_launcher(ctx, subcommand, inputs, flags = [], files = []):
    """Makes the target run the workload. Its `args` go to the application.

    Args:
      ctx: The context of a rule with workload_attrs.
      subcommand: "verify" or "trace".
      inputs: The program's CompileInputsInfo.
      flags: More for the subcommand.
      files: What those read.

    Returns:
      The DefaultInfo.
    """
    args = launcher_args(ctx, subcommand)
    runfiles = add_workload(ctx, args, inputs, in_runfiles = True)
    add_text(args, None, flags + ["--"])
    driver = data_runfiles(ctx, [ctx.attr.driver] if ctx.attr.driver else [])
    return launcher(ctx, args, runfiles.merge_all([driver, ctx.runfiles(files)]))

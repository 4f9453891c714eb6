"""The frameworks' AOT steps."""

load("@rules_java//java/common:java_info.bzl", "JavaInfo")
load(":class_path.bzl", "add_class_path", "add_processor_path")
load(":tool.bzl", "GRAALVM_TOOLCHAIN", "add_text", "tool_args")

visibility("//rules/...")

# Analysis cannot read jars, so every step is declared. That of an absent framework starts no JVM.
_FRAMEWORKS = ["spring", "dubbo", "micronaut", "quarkus"]

# What a step is not given cannot make it run again. An outside framework is given everything.
_TAKES = {
    "dubbo": [],
    "junit": ["tests"],
    "micronaut": [],
    "quarkus": ["processor_path", "settings", "tests"],
    "spring": ["settings", "tests"],
}

# These have work that the libraries alone decide.
_REHEARSED = ["dubbo", "spring"]

def _resources(_os, _inputs):
    return {"cpu": 1, "memory": 1 << 10}

def _outside_tools(path):
    tools = {}
    for framework in path.frameworks.to_list():
        if framework.name in _TAKES or framework.name in tools:
            fail("two frameworks are named %r; rename one" % framework.name)
        tools[framework.name] = framework.tool
    return tools

def may_generate_main_class(path):
    """Tells whether an AOT step may supply the main class. It reads all coordinates, so ask only if there is none."""
    return bool(path.frameworks) or any([text.startswith("io.quarkus:quarkus-core:") for _, text in path.coordinates.to_list()])

def _step_args(ctx, framework, graalvm, options):
    args = tool_args(ctx)
    if framework:
        args.add(framework, format = "--framework=%s")
    args.add(graalvm.release.dirname, format = "--java-home=%s")
    args.add(graalvm.version, format = "--graalvm=%s")
    add_text(args, "--disable-fix", options.disabled_fixes)
    return args

def _run(ctx, args, out, **kwargs):
    args.add(out, format = "--out=%s")
    ctx.actions.run(
        arguments = ["process", args],
        outputs = [out],
        execution_requirements = {"block-network": ""},
        resource_set = _resources,
        toolchain = GRAALVM_TOOLCHAIN,
        **kwargs
    )

def _libraries(ctx, path):
    """Returns the jars that no edit of a source changes. A depset cannot be filtered, so this lists it."""
    edited = ["", ctx.label.workspace_name]
    return depset([jar for jar in path.jars.to_list() if jar.is_source or jar.owner.workspace_name not in edited])

def _rehearse(ctx, framework, graalvm, path, libraries, options):
    rehearsal = ctx.actions.declare_file("{}.aot/{}.rehearsal".format(ctx.label.name, framework))
    args = _step_args(ctx, framework, graalvm, options)
    add_class_path(args, struct(jars = libraries, coordinates = path.coordinates, own_jars = path.own_jars))
    args.add("--rehearse")
    _run(
        ctx,
        args,
        rehearsal,
        executable = ctx.executable._aot,
        inputs = libraries,
        tools = graalvm.jdk_files,
        mnemonic = "NativeImageRehearsal",
        progress_message = "Rehearsing the %s AOT step of %%{label}" % framework.capitalize(),
    )
    return rehearsal

def process(ctx, graalvm, path, options, tests = None):
    """Declares one action for each framework.

    Args:
      ctx: The image's context.
      graalvm: The GraalVMInfo whose JDK runs the steps.
      path: From class_path.
      options: From settings.
      tests: The jars with the tests, if the program is to run those. The default is the attribute `test_libraries`.

    Returns:
      The generated jars.
    """
    if tests == None:
        tests = [output.class_jar for target in getattr(ctx.attr, "test_libraries", []) for output in target[JavaInfo].java_outputs]
    jars = []
    outside = _outside_tools(path)
    libraries = None if tests else _libraries(ctx, path)
    for framework in (["junit"] if tests else []) + _FRAMEWORKS + sorted(outside):
        takes = _TAKES.get(framework, ["processor_path", "settings", "tests"])
        title = "JUnit" if framework == "junit" else framework.capitalize()
        jar = ctx.actions.declare_file("{}.aot/{}-aot.jar".format(ctx.label.name, framework))
        args = _step_args(ctx, None if framework in outside else framework, graalvm, options)
        add_class_path(args, path)
        if "tests" in takes:
            args.add_all(tests, format_each = "--tests=%s")
        if "settings" in takes:
            add_text(args, "--main-class", path.main_class)
            add_text(args, "--profile", options.profiles)
            add_text(args, "--property", options.properties)
        processors = add_processor_path(args, getattr(ctx.attr, "processor_deps", []) if "processor_path" in takes else [])
        rehearsals = [_rehearse(ctx, framework, graalvm, path, libraries, options)] if libraries and framework in _REHEARSED else []
        args.add_all(rehearsals, format_each = "--rehearsal=%s")
        _run(
            ctx,
            args,
            jar,
            executable = outside.get(framework, ctx.executable._aot),
            inputs = depset(rehearsals, transitive = [path.jars, processors]),
            tools = [] if framework == "micronaut" else graalvm.jdk_files,
            mnemonic = "NativeImage" + title,
            progress_message = "Running the %s AOT step of %%{label}" % title,
        )
        jars.append(jar)
    return jars

"""What the builder must know of another CPU's C, worked out once for all images."""

load(":c_toolchain.bzl", "C_TOOLCHAIN_ATTRS", "c_toolchain")
load(":tool.bzl", "BUILDER_TOOLCHAINS", "GRAALVM_TOOLCHAIN", "add_builder", "tool_args", "tool_attr")

visibility("//rules/...")

CProbesInfo = provider(
    doc = "The probes' results. Both fields are empty if none are needed or none can be had.",
    fields = {"directory": "string: their directory.", "files": "list of File."},
)

_PROBE_TOOLCHAIN = Label("//rules:c_probe_toolchain_type")

def _resources(_os, _inputs):
    return {"cpu": 2, "memory": 1500}

def _build(ctx, graalvm):
    c = c_toolchain(ctx, ctx.toolchains, graalvm.os)
    programs = ctx.actions.declare_directory(ctx.label.name + ".programs")
    args = tool_args(ctx)
    add_builder(args, graalvm, c)
    args.add_all([programs], format_each = "--out=%s", expand_directories = False)
    ctx.actions.run(
        executable = ctx.executable._aot,
        arguments = ["probe-build", args],
        inputs = depset(transitive = [c.files, graalvm.target.files]),
        tools = graalvm.files,
        outputs = [programs],
        env = c.env,
        execution_requirements = {"block-network": ""},
        resource_set = _resources,
        toolchain = GRAALVM_TOOLCHAIN,
        mnemonic = "NativeImageProbeBuild",
        progress_message = "Compiling the C probes for " + graalvm.target.cpu,
    )
    return programs

def _run(ctx, programs, emulator):
    results = ctx.actions.declare_directory(ctx.label.name)
    args = tool_args(ctx)
    args.add_all([programs], expand_directories = False)
    args.add_all([results], format_each = "--out=%s", expand_directories = False)
    if emulator:
        args.add(emulator.executable.path, format = "--emulator=%s")
    ctx.actions.run(
        executable = ctx.executable._runner,
        arguments = ["probe-run", args],
        inputs = [programs],
        tools = [emulator] if emulator else [],
        outputs = [results],
        exec_group = "run",
        mnemonic = "NativeImageProbeRun",
        progress_message = "Running the C probes",
    )
    return results

def _c_probes_impl(ctx):
    builder = ctx.toolchains[GRAALVM_TOOLCHAIN]
    prober = ctx.exec_groups["run"].toolchains[_PROBE_TOOLCHAIN]
    files = []
    if builder and builder.graalvm.target and prober:
        files = prober.results or [_run(ctx, _build(ctx, builder.graalvm), prober.emulator)]
    directory = "" if not files else files[0].path if files[0].is_directory else files[0].dirname
    return [DefaultInfo(files = depset(files)), CProbesInfo(directory = directory, files = files)]

c_probes = rule(
    implementation = _c_probes_impl,
    attrs = C_TOOLCHAIN_ATTRS | {
        "_aot": tool_attr(),
        "_runner": tool_attr(cfg = config.exec("run")),
    },
    exec_groups = {"run": exec_group(toolchains = [config_common.toolchain_type(_PROBE_TOOLCHAIN, mandatory = False)])},
    fragments = ["cpp", "platform"],
    toolchains = BUILDER_TOOLCHAINS,
)

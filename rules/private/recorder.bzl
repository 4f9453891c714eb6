"""The Java agent of verify and trace, which the JDK that runs it compiles."""

load(":tool.bzl", "GRAALVM_TOOLCHAIN", "JDK_TOOLCHAINS", "find_graalvm", "tool_args", "tool_attr")

visibility("//rules/...")

def compile_recorder(ctx, graalvm):
    """Declares the action.

    Args:
      ctx: The context of a rule with the executable attribute `_aot`.
      graalvm: A GraalVMInfo.

    Returns:
      The jar.
    """
    jar = ctx.actions.declare_file(ctx.label.name + ".agent.jar")
    args = tool_args(ctx)
    args.add(graalvm.release.dirname, format = "--java-home=%s")
    args.add(jar, format = "--out=%s")
    ctx.actions.run(
        executable = ctx.executable._aot,
        arguments = ["recorder", args],
        tools = graalvm.jdk_files,
        outputs = [jar],
        toolchain = GRAALVM_TOOLCHAIN,
        mnemonic = "NativeImageRecorder",
        progress_message = "Compiling the recorder for %{label}",
    )
    return jar

def _recorder_impl(ctx):
    # A target with a `graalvm` of its own depends on this one too, and may have no toolchain.
    found = ctx.toolchains[GRAALVM_TOOLCHAIN]
    return [DefaultInfo(files = depset([compile_recorder(ctx, find_graalvm(ctx, ctx.toolchains))] if found else []))]

recorder = rule(
    implementation = _recorder_impl,
    doc = "The recorder for the registered GraalVM, which all workloads share.",
    attrs = {"_aot": tool_attr()},
    toolchains = JDK_TOOLCHAINS,
)

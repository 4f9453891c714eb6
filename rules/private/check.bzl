"""The validation action, which looks for what would break the compile or the executable."""

load(":class_path.bzl", "add_class_path")
load(":tool.bzl", "add_text", "tool_args")

visibility("//rules/...")

# The compile starts at the same moment and may claim the whole machine. The verdict must not wait for it.
def _no_resources(_os, _inputs):
    return {"cpu": 0, "memory": 0}

def check(ctx, graalvm, path, framework_jars, manifest, options):
    """Declares the action.

    Args:
      ctx: The image's context.
      graalvm: The GraalVMInfo that will compile the manifest. None of its files is an input.
      path: From class_path.
      framework_jars: From process.
      manifest: From merge.
      options: From settings.

    Returns:
      The findings as JSON. The action fails if one of them is an error.
    """
    findings = ctx.actions.declare_file(ctx.label.name + ".findings.json")
    args = tool_args(ctx)
    args.add(manifest, format = "--manifest=%s")
    add_class_path(args, path, framework_jars)
    args.add_all(path.hint_files, format_each = "--hints=%s", expand_directories = False)
    args.add(graalvm.distribution, format = "--distribution=%s")
    add_text(args, "--suppress", options.suppress)
    args.add(findings, format = "--out=%s")
    args.add("--")

    # Make variables stay as they are, since their values may differ between the platforms.
    add_text(args, None, [arg for arg in options.extra_args if arg])
    ctx.actions.run(
        executable = ctx.executable._aot,
        arguments = ["check", args],
        inputs = depset([manifest] + framework_jars, transitive = [path.jars, path.hint_files]),
        outputs = [findings],
        resource_set = _no_resources,
        toolchain = None,
        mnemonic = "NativeImageCheck",
        progress_message = "Checking %{label}",
    )
    return findings

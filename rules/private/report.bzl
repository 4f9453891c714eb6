"""The two cheap actions that follow the compile: the size check and the report's page."""

load(":tool.bzl", "add_text", "tool_args", "tool_attr")

visibility("//rules/...")

REPORT_ATTRS = {
    "max_size": attr.string(doc = "The most that the image's file may have, such as `90MB`. A larger one fails the build."),
    "_report_tool": tool_attr(),
}

def admit(ctx, unchecked, outputs):
    """Declares the action that copies the compiled file to its place, unless it is too large.

    It runs without a limit too, so that setting one leaves the compile as it is. A validation action
    would leave the file in place, and would compile for targets that use only the manifest.

    Args:
      ctx: The context of a rule with REPORT_ATTRS.
      unchecked: The file that the compile writes.
      outputs: From declare_outputs.
    """
    args = tool_args(ctx)
    args.add(unchecked)
    args.add(outputs["out"])
    add_text(args, "--max-size", ctx.attr.max_size)
    args.add_all([outputs["report"]], format_each = "--report=%s", expand_directories = False)
    ctx.actions.run(
        executable = ctx.executable._report_tool,
        arguments = ["admit", args],
        inputs = [unchecked, outputs["report"]],
        outputs = [outputs["out"]],
        toolchain = None,
        mnemonic = "NativeImageSize",
        progress_message = "Checking the size of %{label}",
    )

def report_page(ctx, report):
    """Declares the action that writes the page.

    Args:
      ctx: The context of a rule with REPORT_ATTRS.
      report: The compile's report directory.

    Returns:
      The HTML file.
    """
    page = ctx.actions.declare_file(report.basename + ".html", sibling = report)
    args = tool_args(ctx)
    args.add_all([report], expand_directories = False)
    args.add(page, format = "--html=%s")
    ctx.actions.run(
        executable = ctx.executable._report_tool,
        arguments = ["report", args],
        inputs = [report],
        outputs = [page],
        toolchain = None,
        mnemonic = "NativeImageReport",
        progress_message = "Drawing the report of %{label}",
    )
    return page

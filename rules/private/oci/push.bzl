"""The program that pushes a container image."""

load("//rules/private:tool.bzl", "add_text", "tool_attr")
load(":layout.bzl", "DESTINATION_ATTRS")

visibility("//rules/...")

_PLATFORMS = "//command_line_option:platforms"

# It runs on the client, which may be neither the target platform nor an execution platform.
_client = transition(implementation = lambda _settings, _attr: {_PLATFORMS: str(Label("@platforms//host"))}, inputs = [], outputs = [_PLATFORMS])

def _oci_push_impl(ctx):
    # The tool finds the layout and its flags by its own name.
    program = ctx.actions.declare_file(ctx.label.name + (".exe" if ctx.executable._tool.extension == "exe" else ""))
    ctx.actions.symlink(output = program, target_file = ctx.executable._tool, is_executable = True)

    flags = ctx.actions.declare_file(ctx.label.name + ".args")
    args = ctx.actions.args().set_param_file_format("multiline")
    add_text(args, "--repository", ctx.attr.repository)
    add_text(args, "--default-tag", ctx.attr.remote_tags)
    ctx.actions.write(flags, args)
    return [DefaultInfo(executable = program, runfiles = ctx.runfiles([flags, ctx.file.layout]))]

oci_push = rule(
    implementation = _oci_push_impl,
    doc = "Pushes a layout. Its name must be the layout's, followed by `.push`.",
    attrs = DESTINATION_ATTRS | {
        "layout": attr.label(doc = "An oci_layout in the same package.", mandatory = True, allow_single_file = True),
        "_tool": tool_attr("aot-oci", cfg = _client),
    },
    executable = True,
)

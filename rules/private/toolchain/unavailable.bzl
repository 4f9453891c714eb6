"""Stands for a GraalVM that cannot be downloaded."""

# The generated hub repository loads this, and `visibility` cannot name it.
visibility("public")

def _unavailable_graalvm_impl(ctx):
    fail(ctx.attr.message)

unavailable_graalvm = rule(
    implementation = _unavailable_graalvm_impl,
    doc = "Fails when selected. A failing repository would also break `bazel vendor` and `bazel query`.",
    attrs = {"message": attr.string(doc = "What is missing, and how to supply it.", mandatory = True)},
)

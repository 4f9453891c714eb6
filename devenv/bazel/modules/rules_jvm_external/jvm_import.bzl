"""One Maven jar, with the file names and the dependency edges of the real jvm_import."""

load("@rules_java//java/common:java_info.bzl", "JavaInfo")

def _renamed(ctx, prefix):
    link = ctx.actions.declare_file(prefix + ctx.file.jar.basename, sibling = ctx.file.jar)
    ctx.actions.symlink(output = link, target_file = ctx.file.jar)
    return link

def _jvm_import_impl(ctx):
    runtime_jar = _renamed(ctx, "processed_")
    return [
        DefaultInfo(files = depset([runtime_jar])),
        JavaInfo(
            output_jar = runtime_jar,
            compile_jar = _renamed(ctx, "header_"),
            deps = [dep[JavaInfo] for dep in ctx.attr.deps],
        ),
    ]

jvm_import = rule(
    implementation = _jvm_import_impl,
    attrs = {
        "deps": attr.label_list(providers = [JavaInfo]),
        "jar": attr.label(allow_single_file = [".jar"]),
    },
    provides = [JavaInfo],
)

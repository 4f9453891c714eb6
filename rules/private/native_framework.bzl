"""The native_framework rule."""

load("@rules_java//java/common:java_common.bzl", "java_common")
load("@rules_java//java/common:java_info.bzl", "JavaInfo")
load(":providers.bzl", "NativeFrameworkInfo")

visibility("//rules/...")

def _native_framework_impl(ctx):
    name = ctx.attr.framework_name or ctx.label.name

    # It becomes part of a mnemonic.
    if not (name.isalnum() and name.islower()):
        fail("%r is not made of lower-case letters and digits; set framework_name" % name)
    return [
        NativeFrameworkInfo(name = name, tool = ctx.attr.tool[DefaultInfo].files_to_run),
        java_common.merge([dep[JavaInfo] for dep in ctx.attr.deps]),
    ]

native_framework = rule(
    implementation = _native_framework_impl,
    doc = "The AOT step of a framework that these rules do not know. List it in the `runtime_deps` of the framework's library, or in the `deps` of a native_image.",
    attrs = {
        "deps": attr.label_list(doc = "Libraries to pass on, such as those that the generated code calls.", providers = [JavaInfo]),
        "framework_name": attr.string(doc = "Lower-case letters and digits. The default is the target's name."),
        "tool": attr.label(doc = "The program that runs the step: a `go_binary` that calls `action.Run`.", mandatory = True, executable = True, cfg = "exec"),
    },
    provides = [JavaInfo, NativeFrameworkInfo],
)

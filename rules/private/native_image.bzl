"""The native_image rule for the platform that it is built in, and the rule behind native_test."""

load("@rules_java//java/common:java_info.bzl", "JavaInfo")
load(":compile.bzl", "COMPILE_ATTRS", "COMPILE_EXEC_GROUPS", "compile")
load(":inputs.bzl", "INPUT_ATTRS", "compile_inputs")
load(":outputs.bzl", "image_providers")
load(":providers.bzl", "NativeImageInfo")
load(":settings.bzl", "SETTING_ATTRS", "settings")
load(":tool.bzl", "GRAALVM_ATTRS", "JDK_TOOLCHAINS", "find_graalvm")

visibility("//rules/...")

def _native_image_impl(ctx):
    options = settings(ctx)
    inputs = compile_inputs(ctx, ctx.label.name, find_graalvm(ctx, ctx.toolchains), options)
    return image_providers(ctx, inputs, compile(ctx, inputs, options))

native_image = rule(
    implementation = _native_image_impl,
    doc = "Compiles a Java application into a native executable or shared library.",
    attrs = SETTING_ATTRS | INPUT_ATTRS | COMPILE_ATTRS | GRAALVM_ATTRS,
    executable = True,
    exec_groups = COMPILE_EXEC_GROUPS,
    fragments = ["cpp", "platform"],
    toolchains = JDK_TOOLCHAINS,
    provides = [NativeImageInfo],
)

native_image_test = rule(
    implementation = _native_image_impl,
    doc = "Compiles JUnit tests into a native executable that runs them.",
    attrs = SETTING_ATTRS | INPUT_ATTRS | COMPILE_ATTRS | GRAALVM_ATTRS | {
        "test_libraries": attr.label_list(doc = "Those of deps whose own jars hold the tests.", providers = [JavaInfo], allow_empty = False),
    },
    test = True,
    exec_groups = COMPILE_EXEC_GROUPS,
    fragments = ["cpp", "platform"],
    toolchains = JDK_TOOLCHAINS,
    provides = [NativeImageInfo],
)

"""NAME.jvm: an image's program on a JVM, with the output of its AOT steps."""

load(":class_path.bzl", "data_runfiles")
load(":inputs.bzl", "CompileInputsInfo")
load(":launcher.bzl", "add_java_home", "add_runfiles", "launcher", "launcher_args")
load(":macros.bzl", "manual_tags", "only")
load(":providers.bzl", "NativeImageInfo")
load(":tool.bzl", "JDK_TOOLCHAINS", "expand", "find_graalvm", "tool_attr")

visibility("//rules/...")

def _program(image):
    """Takes from an image, or from the inputs that its platforms share, what no compile makes."""
    if NativeImageInfo in image:
        return image[NativeImageInfo]
    inputs = image[CompileInputsInfo]
    return struct(class_path = inputs.path.jars, framework_jars = inputs.framework_jars, manifest = inputs.manifest, runfiles = inputs.path.runfiles)

def _jvm_impl(ctx):
    graalvm = find_graalvm(ctx, ctx.toolchains)
    program = _program(ctx.attr.image)
    args = launcher_args(ctx, "jvm")
    add_java_home(args, graalvm)
    add_runfiles(args, "--manifest", [program.manifest])
    add_runfiles(args, "--framework-jar", program.framework_jars)
    add_runfiles(args, "--classpath", program.class_path)
    args.add("--")
    files = depset([program.manifest] + program.framework_jars, transitive = [program.class_path, graalvm.jdk_files])
    runfiles = ctx.runfiles().merge_all([
        ctx.runfiles(transitive_files = files),
        program.runfiles,
        data_runfiles(ctx, ctx.attr.data),
    ])
    return [
        launcher(ctx, args, runfiles),
        RunEnvironmentInfo({name: expand(ctx, "env", value) for name, value in ctx.attr.env.items()}),
    ]

_ATTRS = {
    "data": attr.label_list(allow_files = True),
    "env": attr.string_dict(),
    "graalvm": attr.label(providers = [platform_common.ToolchainInfo], cfg = "exec"),
    "image": attr.label(mandatory = True, providers = [[NativeImageInfo], [CompileInputsInfo]]),
    "_aot": tool_attr(),
}

native_image_jvm = rule(implementation = _jvm_impl, attrs = _ATTRS, executable = True, fragments = ["platform"], toolchains = JDK_TOOLCHAINS)
native_jvm_test = rule(implementation = _jvm_impl, attrs = _ATTRS, test = True, fragments = ["platform"], toolchains = JDK_TOOLCHAINS)

_SHARED = [
    "args",
    "compatible_with",
    "data",
    "deprecation",
    "env",
    "flaky",
    "graalvm",
    "local",
    "shard_count",
    "size",
    "target_compatible_with",
    "testonly",
    "timeout",
    "toolchains",
    "visibility",
]

def declare_jvm(kind, name, image, attributes):
    """Declares NAME.jvm, which no wildcard builds or analyzes.

    Args:
      kind: native_image_jvm or native_jvm_test.
      name: The image's name.
      image: The target with the manifest and the class path.
      attributes: The image's.
    """
    kind(
        name = name + ".jvm",
        image = image,
        tags = manual_tags(attributes.get("tags")),
        **only(attributes, _SHARED)
    )

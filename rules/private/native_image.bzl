"""The native_image rule."""

load("@rules_java//java/common:java_info.bzl", "JavaInfo")
load(":class_path.bzl", "class_path", "class_path_aspect", "data_runfiles")
load(":compile.bzl", "COMPILE_ATTRS", "COMPILE_EXEC_GROUPS", "COMPILE_GROUP", "compile", "expand")
load(":merge.bzl", "MERGE_ATTRS", "merge")
load(":process.bzl", "process")
load(":providers.bzl", "NativeImageInfo")
load(":settings.bzl", "SETTING_ATTRS", "settings")
load(":tool.bzl", "GRAALVM_TOOLCHAIN")

visibility("//rules/...")

def _check(ctx, path):
    if not ctx.attr.deps and not ctx.attr.binary:
        fail("set deps to the application's libraries, or binary to its java_binary")
    if not path.main_class and not ctx.attr.shared_library:
        fail("set main_class, or shared_library = True")
    if ctx.attr.allow_fallback:
        fail("allow_fallback: a fallback image needs a JVM to run, so none is ever built; remove the attribute and add the missing native_hints")
    if ctx.attr.coverage:
        fail("coverage: GraalVM 21 and later have no --tool:coverage; remove the attribute")

def _graalvm(ctx, toolchains):
    return (ctx.attr.graalvm[platform_common.ToolchainInfo] if ctx.attr.graalvm else toolchains[GRAALVM_TOOLCHAIN]).graalvm

def _native_image_impl(ctx):
    path = class_path(ctx)
    _check(ctx, path)
    options = settings(ctx)
    builder = _graalvm(ctx, ctx.exec_groups[COMPILE_GROUP].toolchains)

    framework_jars = process(ctx, _graalvm(ctx, ctx.toolchains), path, options)
    manifest = merge(ctx, builder, path, framework_jars, options)
    outputs = compile(ctx, builder, path, framework_jars, manifest, options)

    return [
        DefaultInfo(
            executable = outputs.out,
            files = depset([outputs.out]),
            runfiles = ctx.runfiles([outputs.libraries]).merge_all([path.runfiles, data_runfiles(ctx, ctx.attr.data)]),
        ),
        NativeImageInfo(
            class_path = path.jars,
            framework_jars = framework_jars,
            image = outputs.out,
            libraries = outputs.libraries,
            main_class = path.main_class,
            manifest = manifest,
        ),
        OutputGroupInfo(
            debug_info = [outputs.debug_info],
            framework_jars = framework_jars,
            headers = [outputs.headers],
            libraries = [outputs.libraries],
            manifest = [manifest],
            report = [outputs.report, outputs.log],
        ),
        RunEnvironmentInfo({name: expand(ctx, "env", value) for name, value in ctx.attr.env.items()}),
    ]

native_image = rule(
    implementation = _native_image_impl,
    doc = "Compiles a Java application into a native executable or shared library.",
    attrs = SETTING_ATTRS | MERGE_ATTRS | COMPILE_ATTRS | {
        "allow_fallback": attr.bool(doc = "Must be False: no fallback image is ever built."),
        "binary": attr.label(doc = "A `java_binary` that supplies the class path and the main class.", providers = [JavaInfo], aspects = [class_path_aspect]),
        "coverage": attr.bool(doc = "Must be False: the supported GraalVM versions have no coverage tool."),
        "data": attr.label_list(doc = "Files for run time, or for `extra_args`.", allow_files = True),
        "deps": attr.label_list(doc = "Java libraries and native_hints, in class path order.", providers = [JavaInfo], aspects = [class_path_aspect]),
        "env": attr.string_dict(doc = "The environment under `bazel run`, as `args` are the arguments. Locations and Make variables are expanded."),
        "graalvm": attr.label(doc = "A `graalvm_toolchain` to use in place of the registered one.", providers = [platform_common.ToolchainInfo], cfg = config.exec(COMPILE_GROUP)),
        "main_class": attr.string(doc = "The class with the `main` method."),
        "_aot": attr.label(default = "//tools/aot", executable = True, cfg = "exec"),
    },
    executable = True,
    exec_groups = COMPILE_EXEC_GROUPS,
    fragments = ["cpp"],
    toolchains = [GRAALVM_TOOLCHAIN],
    provides = [NativeImageInfo],
)

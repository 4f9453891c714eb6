"""Everything before the compile, which all target platforms share."""

load("@rules_java//java/common:java_info.bzl", "JavaInfo")
load(":check.bzl", "check")
load(":class_path.bzl", "class_path", "class_path_aspect")
load(":merge.bzl", "MERGE_ATTRS", "merge")
load(":process.bzl", "process")
load(":tool.bzl", "add_text", "tool_args", "tool_attr")

visibility("//rules/...")

CompileInputsInfo = provider(
    doc = "What a compile starts from.",
    fields = {
        "findings": "File: from check.",
        "framework_jars": "list of File: from process.",
        "manifest": "File: from merge.",
        "options": "struct: from settings.",
        "path": "struct: from class_path.",
        "sbom": "File: the class path as CycloneDX.",
    },
)

INPUT_ATTRS = MERGE_ATTRS | {
    "binary": attr.label(doc = "A `java_binary` that supplies the class path and the main class.", providers = [JavaInfo], aspects = [class_path_aspect]),
    "deps": attr.label_list(doc = "Java libraries and native_hints, in class path order.", providers = [JavaInfo], aspects = [class_path_aspect]),
    "main_class": attr.string(doc = "The class with the `main` method. Quarkus needs none."),
    "processor_deps": attr.label_list(
        doc = "Libraries that the AOT steps need and the image does not get, such as Quarkus's deployment artifacts.",
        providers = [JavaInfo],
        aspects = [class_path_aspect],
    ),
    "_aot": tool_attr(),
}

def _sbom(ctx, name, manifest):
    sbom = ctx.actions.declare_file(ctx.label.name + ".cdx.json")
    args = tool_args(ctx)
    args.add(manifest)
    add_text(args, "--name", name)
    args.add(sbom, format = "--out=%s")
    ctx.actions.run(
        executable = ctx.executable._aot,
        arguments = ["sbom", args],
        inputs = [manifest],
        outputs = [sbom],
        toolchain = None,
        mnemonic = "NativeImageSbom",
        progress_message = "Listing the libraries of %{label}",
    )
    return sbom

def compile_inputs(ctx, name, graalvm, options):
    """Declares the actions before the compile.

    Args:
      ctx: The context of a rule with INPUT_ATTRS.
      name: The application's name.
      graalvm: The GraalVMInfo of the rule's own execution platform.
      options: From settings.

    Returns:
      A CompileInputsInfo.
    """
    if not ctx.attr.deps and not ctx.attr.binary:
        fail("set deps to the application's libraries, or binary to its java_binary")
    path = class_path(ctx)
    framework_jars = process(ctx, graalvm, path, options)
    manifest = merge(ctx, graalvm, path, framework_jars, options)
    return CompileInputsInfo(
        findings = check(ctx, graalvm, path, framework_jars, manifest, options),
        framework_jars = framework_jars,
        manifest = manifest,
        options = options,
        path = path,
        sbom = _sbom(ctx, name, manifest),
    )

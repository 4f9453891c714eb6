"""The action that merges every source of hints into the manifest."""

load(":class_path.bzl", "add_class_path")
load(":declaration.bzl", "write_declaration")
load(":tool.bzl", "add_text", "tool_args")

visibility("//rules/...")

_FILE_KINDS = {
    "jni_configuration": "jni",
    "proxy_configuration": "proxy",
    "reflection_configuration": "reflect",
    "resource_configuration": "resource",
    "serialization_configuration": "serialization",
}

MERGE_ATTRS = {
    attribute: attr.label(doc = "A file in the format of `%s-config.json`." % kind, allow_single_file = True)
    for attribute, kind in _FILE_KINDS.items()
} | {
    "include_resources": attr.string(doc = "A Java regular expression for resources to include."),
    "_metadata_repository": attr.label(default = "@reachability_metadata//file", allow_single_file = True),
}

def merge(ctx, graalvm, path, framework_jars, options):
    """Declares the action.

    Args:
      ctx: The image's context.
      graalvm: The GraalVMInfo that will compile the manifest.
      path: From class_path.
      framework_jars: From process.
      options: From settings.

    Returns:
      The manifest.
    """
    manifest = ctx.actions.declare_file(ctx.label.name + ".manifest.pb")
    declarations = depset([write_declaration(ctx, {
        "features": options.native_features,
        "initialize_at_build_time": options.initialize_at_build_time,
        "initialize_at_run_time": options.initialize_at_run_time,
        "resource_patterns": [ctx.attr.include_resources] if ctx.attr.include_resources else [],
    })], transitive = [path.declarations])
    inputs = list(framework_jars)

    args = tool_args(ctx)
    add_class_path(args, path, framework_jars)
    add_text(args, "--main-class", path.main_class)
    args.add(graalvm.version, format = "--graalvm=%s")
    args.add_all(declarations, format_each = "--declarations=%s")
    args.add_all(path.hint_files, format_each = "--hints=%s", expand_directories = False)
    for attribute, kind in _FILE_KINDS.items():
        files = getattr(ctx.files, attribute)
        args.add_all(files, format_each = "--hints=" + kind + "=%s")
        inputs.extend(files)
    add_text(args, "--exclude-metadata", options.exclude_metadata)
    add_text(args, "--disable-fix", options.disabled_fixes)
    add_text(args, "--suppress", options.suppress)
    if options.use_metadata_repository:
        repository = options.metadata_repository or ctx.file._metadata_repository
        inputs.append(repository)
        args.add(repository.path, format = "--repository=%s")
        add_text(args, "--repository-pin", options.metadata_pins)
        add_text(args, "--repository-exclude", options.metadata_excludes)
        if options.strict_metadata:
            args.add("--repository-strict")
    args.add(manifest, format = "--out=%s")

    ctx.actions.run(
        executable = ctx.executable._aot,
        arguments = ["merge", args],
        inputs = depset(inputs, transitive = [path.jars, declarations, path.hint_files]),
        outputs = [manifest],
        toolchain = None,
        mnemonic = "NativeImageMerge",
        progress_message = "Merging the hints of %{label}",
    )
    return manifest

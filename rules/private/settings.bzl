"""The attributes that native_image and native_config share, and how the two combine."""

load(":providers.bzl", "NativeConfigInfo")
load(":sizes.bzl", "SIZES")

visibility("//rules/...")

_SETTINGS = {
    "builder_size": attr.string(
        doc = "The builder's memory: small (4 GB), medium (6), large (14) or huge (28). The default is the flag `--@rules_aot//rules:builder_size`, itself medium.",
        values = [""] + SIZES.keys(),
    ),
    "c_compiler_option": attr.string_list(doc = "Flags for the C compiler, after those of the C toolchain."),
    "check_toolchains": attr.bool(doc = "Whether the builder refuses a C compiler that it does not recognize.", default = True),
    "debug": attr.bool(doc = "Whether to write debug info, as `-c dbg` does."),
    "disabled_fixes": attr.string_list(doc = "IDs of known fixes to turn off."),
    "exclude_metadata": attr.string_list(doc = "Metadata in jars to ignore, each as `group:artifact` or `group:artifact!file`."),
    "extra_args": attr.string_list(doc = "Arguments for native-image, after all others. Make variables and the `$(execpath)` of the image's `data` are expanded."),
    "gc": attr.string(doc = "The garbage collector. G1 needs Oracle GraalVM.", values = ["", "serial", "epsilon", "G1"]),
    "initialize_at_build_time": attr.string_list(doc = "Classes and packages to initialize while the image is built."),
    "initialize_at_run_time": attr.string_list(doc = "Classes and packages to initialize when the image runs."),
    "link": attr.string(
        doc = "`dynamic` (the default); `mostly_static`, which needs only libc; or `static`, which takes a C toolchain for musl.",
        values = ["", "dynamic", "mostly_static", "static"],
    ),
    "locales": attr.string_list(doc = "Locales to include, such as `de-DE`."),
    "march": attr.string(doc = "The least capable CPU that runs the image. The default is x86-64-v3 or armv8.1-a."),
    "max_heap_size": attr.string(doc = "The image's default `-Xmx`, such as `512m`."),
    "metadata_excludes": attr.string_list(doc = "Artifacts, as `group:artifact`, that get nothing from the metadata repository."),
    "metadata_pins": attr.string_dict(doc = "The metadata version to use for each `group:artifact`."),
    "metadata_repository": attr.label(doc = "A zip to use in place of the pinned metadata repository.", allow_single_file = True),
    "min_heap_size": attr.string(doc = "The image's default `-Xms`."),
    "monitoring": attr.string_list(doc = "Monitoring features to include, such as `heapdump` and `jfr`."),
    "native_features": attr.string_list(doc = "Classes that implement GraalVM's `Feature`."),
    "optimization_mode": attr.string(
        doc = "What follows `-O`. The default is 2 under `-c opt`, else b with the shortcuts of a quick build.",
        values = ["", "b", "s", "0", "1", "2", "3"],
    ),
    "profiles": attr.string_list(doc = "Spring or Quarkus profiles, which decide at build time which beans exist."),
    "properties": attr.string_dict(doc = "Properties for the AOT steps, such as those of Spring's build-time conditions."),
    "strict_metadata": attr.bool(doc = "Whether repository metadata that was not tested with a library's version is an error."),
    "suppress": attr.string_list(doc = "Findings of the checks to leave out, each as `ID` or `ID:SUBJECT`, where `*` stands for any text."),
    "system_properties": attr.string_dict(doc = "System properties that code sees while the image is built."),
    "url_protocols": attr.string_list(doc = "Protocols that `java.net.URL` supports, such as `https`."),
    "use_metadata_repository": attr.bool(doc = "Whether libraries get hints from the metadata repository.", default = True),
}

_ON_BY_DEFAULT = ["check_toolchains", "use_metadata_repository"]

SETTING_ATTRS = _SETTINGS | {
    "config": attr.label(
        doc = "A native_config to start from. Lists and dicts add to its own; any other value that is not the default replaces it.",
        providers = [NativeConfigInfo],
    ),
}

def _if_present(selector):
    """Marks `group:artifact[!file]` as no error in an image without that artifact."""
    artifact, mark, file = selector.partition("!")
    return artifact.removesuffix("?") + "?" + mark + file

def _combine(name, inherited, own):
    if name == "metadata_pins":
        inherited = {_if_present(artifact): version for artifact, version in inherited.items()}
    elif name in ("exclude_metadata", "metadata_excludes"):
        inherited = [_if_present(selector) for selector in inherited]
    if type(own) == "list":
        return inherited + own
    if type(own) == "dict":
        return inherited | own
    if name in _ON_BY_DEFAULT:
        return inherited and own
    return own or inherited

def settings(ctx):
    """Lays the target's own settings over those of its config.

    Args:
      ctx: The context of a rule with SETTING_ATTRS.

    Returns:
      A struct with one field for each setting.
    """
    values = {name: getattr(ctx.attr, name) for name in _SETTINGS}
    values["metadata_repository"] = ctx.file.metadata_repository
    if ctx.attr.config:
        inherited = ctx.attr.config[NativeConfigInfo].settings
        values = {name: _combine(name, getattr(inherited, name), own) for name, own in values.items()}
    return struct(**values)

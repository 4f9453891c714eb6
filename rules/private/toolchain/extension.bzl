"""The `graalvm` module extension and its tags."""

load(":host_cc.bzl", "host_cc")
load(":hub.bzl", "graalvm_hub")
load(":platforms.bzl", "platform_name")
load(":repositories.bzl", "graalvm_archive", "graalvm_local")
load(":selection.bzl", "select_graalvms")
load(":versions.bzl", "DISTRIBUTIONS")

visibility("//rules/...")

_REPOSITORY_RULES = {"archive": graalvm_archive, "local": graalvm_local}

def _graalvm_impl(mctx):
    # A library that the build depends on has no say in which GraalVM it uses.
    default = None
    tags = struct(archive = [], download = [], local = [])
    for module in mctx.modules:
        if module.name == "rules_aot":
            default = module.tags.download[0]
        elif module.is_root:
            tags = module.tags

    selection = select_graalvms(default, tags, platform_name(mctx.os.name, mctx.os.arch))
    if selection.problems:
        fail("in MODULE.bazel:\n  " + "\n  ".join(selection.problems))

    repositories = {}
    unavailable = {}
    for platform, source in selection.sources.items():
        if source.kind == "unavailable":
            unavailable[platform] = source.attrs["message"]
        else:
            _REPOSITORY_RULES[source.kind](name = source.name, **source.attrs)
            repositories[platform] = source.name
    graalvm_hub(name = "graalvm_toolchains", repositories = repositories, unavailable = unavailable)
    host_cc(name = "graalvm_host_cc")
    return mctx.extension_metadata(reproducible = True)

_download = tag_class(
    doc = "Uses an official release.",
    attrs = {
        "distribution": attr.string(
            doc = "Whose release.",
            default = "community",
            values = DISTRIBUTIONS,
        ),
        "mirrors": attr.string_list(
            doc = "URLs to try, in order, in place of the official one. `{file}` stands for the archive's name, `{path}` for all of the official URL after its host.",
        ),
        "platforms": attr.string_list(
            doc = "The platforms to use it on, such as `linux_arm64`. All if empty.",
        ),
        "sha256": attr.string_dict(
            doc = "Checksums by platform, for archives that rules_aot does not know.",
        ),
        "version": attr.string(
            doc = "The JDK version, such as `25.0.2`.",
            mandatory = True,
        ),
    },
)

_archive = tag_class(
    doc = "Uses any archive of a GraalVM on one platform.",
    attrs = {
        "distribution": attr.string(
            doc = "The distribution that it must hold. Read from the archive if empty.",
            values = [""] + DISTRIBUTIONS,
        ),
        "platform": attr.string(
            doc = "The platform that it runs on, such as `linux_amd64`.",
            mandatory = True,
        ),
        "sha256": attr.string(
            doc = "Its checksum.",
            mandatory = True,
        ),
        "type": attr.string(
            doc = "Its format, such as `tar.gz`, if the URL does not end in it.",
        ),
        "urls": attr.string_list(
            doc = "Where to get it, in the order to try.",
            mandatory = True,
        ),
        "version": attr.string(
            doc = "The JDK version that it must hold. Read from the archive if empty.",
        ),
    },
)

_local = tag_class(
    doc = "Uses an installed GraalVM on the platform that Bazel runs on.",
    attrs = {
        "path": attr.string(
            doc = "Its home, absolute or relative to the workspace. `$GRAALVM_HOME` if empty.",
        ),
    },
)

graalvm = module_extension(
    implementation = _graalvm_impl,
    doc = "Chooses a GraalVM for each platform. Only the root module's tags count.",
    tag_classes = {"archive": _archive, "download": _download, "local": _local},
    arch_dependent = True,
    os_dependent = True,
)

"""The part of the real `maven` extension that the examples use. Any other attribute is an error."""

load(":repository.bzl", "maven_repository")

def _maven_impl(ctx):
    installs = [tag for module in ctx.modules for tag in module.tags.install]
    singles = [tag for module in ctx.modules for tag in module.tags.artifact]
    for install in installs:
        artifacts = {coordinates: install.excluded_artifacts for coordinates in install.artifacts}
        for tag in singles:
            if tag.name == install.name:
                coordinates = ":".join([part for part in (tag.group, tag.artifact, tag.version) if part])
                artifacts[coordinates] = tag.exclusions + install.excluded_artifacts
        maven_repository(name = install.name, artifacts = artifacts, boms = install.boms)

maven = module_extension(
    implementation = _maven_impl,
    tag_classes = {
        "artifact": tag_class({
            "artifact": attr.string(mandatory = True),
            "exclusions": attr.string_list(),
            "group": attr.string(mandatory = True),
            "name": attr.string(default = "maven"),
            "version": attr.string(),
        }),
        "install": tag_class({
            "artifacts": attr.string_list(),
            "boms": attr.string_list(),
            "excluded_artifacts": attr.string_list(),
            "name": attr.string(default = "maven"),
        }),
    },
)

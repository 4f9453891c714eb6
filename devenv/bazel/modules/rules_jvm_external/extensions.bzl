"""The part of the real `maven` extension that the examples and `aot init` use. Any other attribute is an error."""

load(":repository.bzl", "maven_repository")

def _maven_impl(ctx):
    installs = [tag for module in ctx.modules for tag in module.tags.install]
    singles = [tag for module in ctx.modules for tag in module.tags.artifact]
    for install in installs:
        artifacts = {coordinates: install.excluded_artifacts for coordinates in install.artifacts}
        for tag in singles:
            if tag.name == install.name:
                coordinates = ":".join([tag.group, tag.artifact, tag.version, tag.classifier, tag.packaging])
                artifacts[coordinates] = tag.exclusions + install.excluded_artifacts
        maven_repository(name = install.name, artifacts = artifacts, boms = install.boms, repositories = install.repositories)

maven = module_extension(
    implementation = _maven_impl,
    tag_classes = {
        "artifact": tag_class({
            "artifact": attr.string(mandatory = True),
            "classifier": attr.string(),
            "exclusions": attr.string_list(),
            "group": attr.string(mandatory = True),
            "name": attr.string(default = "maven"),
            "packaging": attr.string(),
            "version": attr.string(),
        }),
        "install": tag_class({
            "artifacts": attr.string_list(),
            "boms": attr.string_list(),
            "excluded_artifacts": attr.string_list(),
            "known_contributing_modules": attr.string_list(doc = "No other module here has artifacts."),
            "name": attr.string(default = "maven"),
            "repositories": attr.string_list(doc = "Maven adds its default one."),
            "use_credentials_from_home_netrc_file": attr.bool(doc = "Accepted. No credentials are sent."),
            "version_conflict_policy": attr.string(doc = "Maven always keeps a listed version.", values = ["", "pinned"]),
        }),
    },
)

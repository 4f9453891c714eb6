"""The native_oci_image macro."""

load("//rules/private:macros.bzl", "manual_tags", "only")
load(":layout.bzl", "oci_layout")
load(":push.bzl", "oci_push")

visibility("//rules/...")

_COMMON = ["compatible_with", "target_compatible_with", "testonly", "visibility"]

def native_oci_image(name, image, repository = "", remote_tags = [], tags = [], **kwargs):
    """Puts a native_image into a container image, or an index if it has several platforms.

    `NAME` is an OCI layout directory, `NAME.push` pushes it, and `NAME.tarball` is for `docker load`.

    Args:
      name: The layout's name.
      image: The native_image, which is built as under `-c opt`.
      repository: The image's name, such as `registry.example.com/shop/server`.
      remote_tags: The image's tags.
      tags: Bazel's tags.
      **kwargs: The attributes of all rules.
    """
    destination = {"remote_tags": remote_tags, "repository": repository}
    oci_layout(name = name, image = image, tags = tags, **(kwargs | destination))
    common = only(kwargs, _COMMON) | {"tags": manual_tags(tags)}
    oci_push(name = name + ".push", layout = name, **(common | destination))
    native.filegroup(name = name + ".tarball", srcs = [name], output_group = "tarball", **common)

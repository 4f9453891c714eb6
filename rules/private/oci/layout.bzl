"""The rule that writes a container image."""

load("//rules/private:providers.bzl", "NativeImageInfo", "NativeImageSetInfo")
load("//rules/private:tool.bzl", "JDK_TOOLCHAINS", "add_text", "find_graalvm", "tool_args", "tool_attr")

visibility("//rules/...")

_MODE = "//command_line_option:compilation_mode"

# Only the mode changes, so the outputs are in the directory that `-c opt` uses, and so is the action.
_optimized = transition(implementation = lambda _settings, _attr: {_MODE: "opt"}, inputs = [], outputs = [_MODE])

_CERTIFICATES_GROUP = "certificates"

def _images(target):
    images = target[NativeImageSetInfo].images if NativeImageSetInfo in target else [target[NativeImageInfo]]
    seen = {}
    for image in images:
        if image.os != "linux":
            fail("image: {} is built for {}, and containers run Linux; set its platforms, or --platforms".format(target.label, image.os))
        if image.image.extension == "so":
            fail("image: {} is a shared library, and a container needs an executable".format(target.label))
        if image.cpu in seen:
            fail("image: {} has two platforms for {}, and an index holds one image for each architecture".format(target.label, image.cpu))
        seen[image.cpu] = True
    return images

def _base_directories(ctx):
    """Returns the layouts in base, which has directories or else their files."""
    indexes = [file.dirname for file in ctx.files.base if file.basename == "index.json"]
    return indexes + [file.path for file in ctx.files.base if not [dir for dir in indexes if file.path.startswith(dir + "/")]]

def _run(ctx, subcommand, args, tool = None, cache = True, **kwargs):
    ctx.actions.run(
        executable = tool or ctx.executable._tool,
        arguments = [subcommand, args],
        execution_requirements = {"block-network": ""} | ({} if cache else {"no-cache": ""}),
        **kwargs
    )

def _certificates(ctx):
    graalvm = find_graalvm(ctx, ctx.exec_groups[_CERTIFICATES_GROUP].toolchains)
    out = ctx.actions.declare_file(ctx.label.name + ".ca-certificates.crt")
    args = tool_args(ctx)
    args.add(graalvm.release.dirname, format = "--java-home=%s")
    args.add(out, format = "--out=%s")
    _run(
        ctx,
        "certificates",
        args,
        tool = ctx.executable._certificates_tool,
        tools = graalvm.jdk_files,
        outputs = [out],
        exec_group = _CERTIFICATES_GROUP,
        mnemonic = "NativeOciCertificates",
        progress_message = "Exporting the CA certificates of %{label}",
    )
    return out

def _runfile(path, file):
    return ["--runfile=" + path, "--from=" + file.path]

def _in_runfiles(path):
    # The main repository has this name in every Bzlmod build.
    return path.removeprefix("../") if path.startswith("../") else "_main/" + path

def _format_file(file):
    return _runfile(_in_runfiles(file.short_path), file)

def _format_symlink(link):
    return _runfile(_in_runfiles(link.path), link.target_file)

def _format_root_symlink(link):
    return _runfile(link.path, link.target_file)

def _add_runfiles(args, runfiles, repo_mapping):
    """Returns the files that the flags name."""
    args.add_all(runfiles.files, map_each = _format_file, expand_directories = False)
    args.add_all(runfiles.symlinks, map_each = _format_symlink)
    args.add_all(runfiles.root_symlinks, map_each = _format_root_symlink)
    linked = [link.target_file for link in runfiles.symlinks.to_list() + runfiles.root_symlinks.to_list()]
    if repo_mapping and (runfiles.files or linked):
        args.add_all(_runfile("_repo_mapping", repo_mapping))
        linked.append(repo_mapping)
    return depset(linked, transitive = [runfiles.files])

def _format_library(file):
    return "--toolchain-library=" + file.path if ".so" in file.basename else None

def _add_toolchain(args, image):
    """Returns the files that the default base takes its libraries from."""
    if image.link == "static":
        return depset()
    add_text(args, "--sysroot", image.sysroot or ("/" if image.host_facts else ""))
    args.add_all(image.runtime_files, map_each = _format_library)
    return depset([image.host_facts] if image.host_facts else [], transitive = [image.runtime_files])

def _layout(ctx, target, images):
    layout = ctx.actions.declare_directory(ctx.label.name)
    digest = ctx.actions.declare_file(ctx.label.name + ".digest")
    args = tool_args(ctx)
    args.add_all([layout], format_each = "--out=%s", expand_directories = False)
    args.add(digest, format = "--digest=%s")
    args.add("--workspace=_main")

    inputs = ctx.files.base
    if ctx.attr.base:
        if not inputs:
            fail("base: {} has no files".format(ctx.attr.base.label))
        add_text(args, "--base", _base_directories(ctx))
    else:
        inputs = [_certificates(ctx)]
        args.add_all(inputs, format_each = "--certificates=%s")

    repo_mapping = target[NativeImageSetInfo].repo_mapping if NativeImageSetInfo in target else target[DefaultInfo].files_to_run.repo_mapping_manifest
    transitive = []
    for image in images:
        args.add(image.image, format = "--executable=%s")
        args.add_all([image.libraries], format_each = "--side-libraries=%s", expand_directories = False)
        args.add(image.sbom, format = "--sbom=%s")
        transitive.append(depset([image.image, image.libraries, image.sbom]))
        transitive.append(_add_runfiles(args, image.runfiles, repo_mapping))
        if not ctx.attr.base:
            transitive.append(_add_toolchain(args, image))

    for flag, value in {
        "--arg": ctx.attr.args,
        "--env": ctx.attr.env,
        "--label": ctx.attr.labels,
        "--port": ctx.attr.ports,
        "--system-library": ctx.attr.system_libraries,
        "--user": ctx.attr.user,
    }.items():
        add_text(args, flag, value)
    _run(
        ctx,
        "build",
        args,
        inputs = depset(inputs, transitive = transitive),
        outputs = [layout, digest],
        # A security update changes the host's libraries but not their version, so no cache may outlive it.
        cache = bool(ctx.attr.base) or not [image for image in images if image.host_facts],
        mnemonic = "NativeOciImage",
        progress_message = "Writing container image %{label}",
    )
    return layout, digest

def _local_name(label):
    """Makes a repository name of a label, in which Docker allows only lower-case words."""
    text = "/".join(["bazel", label.package, label.name]).lower()
    parts = ["".join([c if c.isalnum() else " " for c in part.elems()]) for part in text.split("/")]
    return "/".join(["-".join([word for word in part.split(" ") if word]) for part in parts if part.strip()])

def _tarball(ctx, layout, cpu, suffix):
    out = ctx.actions.declare_file(ctx.label.name + suffix + ".tar")
    args = tool_args(ctx)
    args.add_all([layout], format_each = "--layout=%s", expand_directories = False)
    args.add(cpu, format = "--architecture=%s")
    add_text(args, "--repository", ctx.attr.repository or _local_name(ctx.label))
    add_text(args, "--tag", ctx.attr.remote_tags)
    args.add(out, format = "--out=%s")
    _run(ctx, "tarball", args, inputs = [layout], outputs = [out], mnemonic = "NativeOciTarball", progress_message = "Writing %{output}")
    return out

def _oci_layout_impl(ctx):
    target = ctx.attr.image[0]
    images = _images(target)
    layout, digest = _layout(ctx, target, images)
    return [
        DefaultInfo(files = depset([layout]), runfiles = ctx.runfiles([layout])),
        OutputGroupInfo(
            digest = [digest],
            sbom = [image.sbom for image in images],
            tarball = [_tarball(ctx, layout, image.cpu, "-" + image.cpu if len(images) > 1 else "") for image in images],
        ),
    ]

DESTINATION_ATTRS = {
    "remote_tags": attr.string_list(doc = "The image's tags."),
    "repository": attr.string(doc = "The image's name, such as `registry.example.com/shop/server`."),
}

oci_layout = rule(
    implementation = _oci_layout_impl,
    doc = "Puts a native_image into a container image, written as an OCI layout directory.",
    attrs = DESTINATION_ATTRS | {
        "args": attr.string_list(doc = "The executable's default arguments, such as `-Xmx256m`."),
        "base": attr.label(doc = "OCI layout directories, with an image for each architecture. The default base holds only what the executable needs.", allow_files = True),
        "env": attr.string_dict(doc = "Environment variables, over those of the base."),
        "image": attr.label(doc = "The native_image, which is built as under `-c opt`.", mandatory = True, providers = [[NativeImageInfo], [NativeImageSetInfo]], cfg = _optimized),
        "labels": attr.string_dict(doc = "Labels, over those of the base."),
        "ports": attr.string_list(doc = "Ports to expose, such as `8080` and `53/udp`."),
        "system_libraries": attr.string_list(doc = "Libraries that are loaded at run time, such as `libstdc++.so.6` for a JNI library in a jar."),
        "user": attr.string(doc = "Who runs the executable. The default is the base's user unless that is root, and otherwise `65532:65532`."),
        "_certificates_tool": tool_attr("aot-oci", cfg = config.exec(_CERTIFICATES_GROUP)),
        "_tool": tool_attr("aot-oci"),
    },
    exec_groups = {_CERTIFICATES_GROUP: exec_group(toolchains = JDK_TOOLCHAINS)},
    fragments = ["platform"],
)

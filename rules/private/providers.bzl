"""What the rules tell each other and their users."""

visibility("//rules/...")

NativeHintsInfo = provider(
    doc = "Hints that reach every native_image that depends on this target, however indirectly.",
    fields = {
        "declarations": "depset of File: JSON for `aot merge --declarations`.",
        "files": "depset of File: GraalVM's own metadata and properties files, or directories of them.",
    },
)

NativeFrameworkInfo = provider(
    doc = "An AOT step that runs for every native_image that depends on this target, however indirectly.",
    fields = {
        "name": "string: lower-case letters and digits. The step's output is `NAME-aot.jar`.",
        "tool": "FilesToRunProvider: a program for the execution platform that takes the arguments of `aot process`.",
    },
)

NativeConfigInfo = provider(
    doc = "Settings that images share.",
    fields = {"settings": "struct with one field for each attribute of native_config."},
)

NativeImageInfo = provider(
    doc = "A compiled image and what it was made from.",
    fields = {
        "class_path": "depset of File: the application's jars, in order.",
        "cpu": "string: `amd64` or `arm64`.",
        "framework_jars": "list of File: the output of the AOT steps, which precedes class_path.",
        "host_facts": "File: changes with the host's libc. None if the C toolchain is not the host's.",
        "image": "File: the executable or shared library.",
        "inputs": "For the rules of this module alone.",
        "libraries": "File: the directory of JDK libraries that must stay beside the image. Often empty.",
        "link": "string: `dynamic`, `mostly_static` or `static`.",
        "main_class": "string: empty for a shared library without one, and where an AOT step generates it.",
        "manifest": "File: the aot.v1.Manifest.",
        "os": "string: `linux`, `macos` or `windows`.",
        "runfiles": "runfiles: the data of the image and of its libraries.",
        "runtime_files": "depset of File: the C toolchain's files, with its sysroot. Empty for the host's toolchain.",
        "sbom": "File: the class path as CycloneDX.",
        "sysroot": "string: the C toolchain's sysroot. Empty for the host's own root.",
    },
)

NativeImageSetInfo = provider(
    doc = "The images of a native_image with `platforms`.",
    fields = {
        "images": "list of NativeImageInfo, in the order of the platforms.",
        "repo_mapping": "File or None: what runfiles libraries need to find repositories by name.",
    },
)

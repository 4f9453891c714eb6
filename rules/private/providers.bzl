"""What the rules tell each other and their users."""

visibility("//rules/...")

NativeHintsInfo = provider(
    doc = "Hints that reach every native_image that depends on this target, however indirectly.",
    fields = {
        "declarations": "depset of File: JSON for `aot merge --declarations`.",
        "files": "depset of File: GraalVM's own metadata and properties files, or directories of them.",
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
        "framework_jars": "list of File: the output of the AOT steps, which precedes class_path.",
        "image": "File: the executable or shared library.",
        "libraries": "File: the directory of JDK libraries that must stay beside the image. Often empty.",
        "main_class": "string: empty for a shared library without one.",
        "manifest": "File: the aot.v1.Manifest.",
    },
)

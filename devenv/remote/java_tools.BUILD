# These replace the bare programs in the BUILD file of Bazel's stand-in for the java_tools archives.
[
    # buildifier: disable=native-sh-binary
    sh_binary(
        name = name,
        srcs = ["java_tool.sh"],
        data = glob([name + ".files/*"]),
    )
    for name in [
        "ijar_prebuilt_binary",
        "prebuilt_singlejar",
    ]
]

# Added to the BUILD file of examples/hello. Each run replaces SALT, so that no cache has those images.

genrule(
    name = "survey",
    srcs = ["MODULE.bazel"],
    outs = ["survey.txt"],
    cmd = """
for program in sh java javac native-image cc gcc clang as ld objcopy go; do
  if command -v $$program >/dev/null; then echo "program $$program"; fi
done >$@
for file in MODULE.bazel BUILD.bazel /usr/include/stdio.h /usr/lib/jvm /usr/lib/*/{crt1.o,libc.so,libz.so.1,libstdc++.so.6}; do
  if [[ -e $$file ]]; then echo "file $${file##*/}"; fi
done >>$@
sed -n 's/^ *\\(.*\\):.*/network \\1/p' /proc/net/dev >>$@
""",
    tags = ["manual"],
)

native_image(
    name = "victim",
    builder_size = "small",
    main_class = "example.Hello",
    system_properties = {"salt": "SALT"},
    tags = ["manual"],
    deps = [":app"],
)

[
    native_image(
        name = "crowd%d" % index,
        builder_size = "small",
        main_class = "example.Hello",
        tags = ["manual"],
        deps = [":app"],
    )
    for index in range(4)
]

native_image(
    name = "large",
    exec_properties = {"native_image.Pool": "large"},
    main_class = "example.Hello",
    tags = ["manual"],
    deps = [":app"],
)

native_image(
    name = "large_set",
    exec_properties = {"native_image.Pool": "large"},
    main_class = "example.Hello",
    platforms = ["@rules_aot//platforms:linux_amd64"],
    tags = ["manual"],
    deps = [":app"],
)

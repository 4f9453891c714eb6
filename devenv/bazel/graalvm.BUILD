# Makes the assembled GraalVM a repository that stands in for the default download.
load("@rules_aot//rules:toolchain.bzl", "graalvm_toolchain")

graalvm_toolchain(
    name = "graalvm",
    srcs = glob(
        [
            "bin/**",
            "conf/**",
            "include/**",
            "lib/**",
        ],
        exclude = ["lib/src.zip"],
    ),
    distribution = "community",
    jdk_srcs = glob(
        [
            "bin/java",
            "bin/javac",
            "conf/**",
            "lib/**",
        ],
        exclude = [
            "lib/src.zip",
            "lib/static/**",
            "lib/svm/**",
        ],
    ),
    platform = "linux_amd64",
    release = "release",
    version = "25.0.2",
    visibility = ["//visibility:public"],
)

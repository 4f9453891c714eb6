# Makes the assembled GraalVM a repository that stands in for the default download.
load("@rules_aot//rules:toolchain.bzl", "graalvm_toolchain")

graalvm_toolchain(
    name = "graalvm",
    srcs = glob(
        [
            "home/bin/**",
            "home/conf/**",
            "home/include/**",
            "home/lib/**",
        ],
        exclude = ["home/lib/src.zip"],
    ),
    distribution = "community",
    jdk_srcs = glob(
        [
            "home/bin/java*",
            "home/conf/**",
            "home/lib/**",
        ],
        exclude = [
            "home/lib/src.zip",
            "home/lib/static/**",
            "home/lib/svm/**",
        ],
    ),
    platform = "linux_amd64",
    release = "home/release",
    version = "25.0.2",
    visibility = ["//visibility:public"],
)

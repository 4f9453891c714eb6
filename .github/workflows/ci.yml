name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  make:
    strategy:
      fail-fast: false
      matrix:
        target: [test, test-install]
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    env:
      RULES_AOT_SOURCE: official
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.27"
      - uses: actions/setup-node@v5
        with:
          node-version: "26"
      - run: make ${{ matrix.target }}

  # What users have: the registry's modules and the official GraalVM archives, with no devenv.
  examples:
    name: Bazel ${{ matrix.bazel }}, GraalVM ${{ matrix.graalvm }}, ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        bazel: [7.x, 8.x, 9.x]
        graalvm: [21.0.2, 25.0.2]
        os: [ubuntu-24.04, macos-15, windows-2022]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      GRAALVM: ${{ matrix.graalvm }}
      USE_BAZEL_VERSION: ${{ matrix.bazel }}
      BAZELISK_GITHUB_TOKEN: ${{ github.token }}
      # Git Bash would take //... for a path.
      MSYS2_ARG_CONV_EXCL: "*"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Choose the GraalVM
        run: |
          for example in examples/hello examples/spring-boot; do
            cat >>"$example/MODULE.bazel" <<END
          graalvm = use_extension("@rules_aot//rules:extensions.bzl", "graalvm")
          graalvm.download(version = "$GRAALVM")
          END
            echo "common --java_language_version=${GRAALVM%%.*}" >>"$example/.bazelrc"
          done
      # The small builder fits the macOS runner's 7 GB.
      - name: Configure Bazel
        run: |
          cat >>~/.bazelrc <<END
          common --disk_cache=~/bazel-disk-cache
          build --@rules_aot//rules:builder_size=small
          test --test_output=errors
          END
      # The tests find their executables by path, and Visual C++ cannot open long ones.
      - name: Configure Bazel for Windows
        if: runner.os == 'Windows'
        run: |
          cat >>~/.bazelrc <<END
          startup --output_user_root=C:/b --windows_enable_symlinks
          common --enable_runfiles
          END
      - run: bazelisk test //... && bazelisk shutdown
        working-directory: examples/hello
      - run: bazelisk test //:server_test
        working-directory: examples/spring-boot

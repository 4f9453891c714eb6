bcr_test_module:
  module_path: examples/hello
  matrix:
    platform: [ubuntu2204, macos_arm64]
    bazel: [7.x, 8.x, 9.x]
  tasks:
    hello:
      name: Compile and run an executable
      platform: ${{ platform }}
      bazel: ${{ bazel }}
      test_targets:
        - //...

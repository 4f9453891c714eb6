# Stands in for the java_tools archives that rules_java would download.
package(default_visibility = ["//visibility:public"])

[
    filegroup(
        name = name,
        srcs = [file],
    )
    for name, file in {
        "GenClass": "GenClass_deploy.jar",
        "JavaBuilder": "JavaBuilder_deploy.jar",
        "Runner": "Runner_deploy.jar",
        "TurbineDirect": "ijar",  # never run: header compilation is off
        "ijar_prebuilt_binary": "ijar",
        "jacoco_coverage_runner_filegroup": "JacocoCoverage_jarjar_deploy.jar",
        "prebuilt_singlejar": "singlejar",
        "turbine_direct_graal": "ijar",  # never run
    }.items()
]

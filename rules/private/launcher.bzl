"""Executable targets that are a call of the aot command, with files from their runfiles."""

visibility("//rules/...")

def _in_runfiles(file):
    return "%runfiles%/" + file.short_path

def _directory_in_runfiles(file):
    return _in_runfiles(file).rpartition("/")[0]

def launcher_args(ctx, subcommand):
    """Starts a launcher's command line.

    Args:
      ctx: The rule's context.
      subcommand: That of aot.

    Returns:
      The Args. The launcher's own arguments follow them.
    """
    args = ctx.actions.args().set_param_file_format("multiline")
    depth = len([part for part in (ctx.label.package + "/" + ctx.label.name).split("/") if part])
    args.add("../" * depth + ctx.workspace_name)
    args.add(subcommand)
    args.add("--bazel")
    return args

def add_runfiles(args, flag, files):
    """Adds `flag=path` for each of a list or depset of files, which must be among the runfiles."""
    args.add_all(files, map_each = _in_runfiles, format_each = flag + "=%s", expand_directories = False)

def add_java_home(args, graalvm):
    """Adds `--java-home` for a GraalVMInfo, whose jdk_files must be among the runfiles."""
    args.add_all([graalvm.release], map_each = _directory_in_runfiles, format_each = "--java-home=%s")

def launcher(ctx, args, runfiles):
    """Declares the target's executable: a link to the tool, which finds its command line by the link's name.

    Args:
      ctx: The context of a rule with the executable attribute `_aot`.
      args: From launcher_args.
      runfiles: All that the command reads.

    Returns:
      The DefaultInfo.
    """
    tool = ctx.executable._aot
    program = ctx.actions.declare_file(ctx.label.name + (".exe" if tool.extension == "exe" else ""))
    ctx.actions.symlink(output = program, target_file = tool, is_executable = True)
    command_line = ctx.actions.declare_file(ctx.label.name + ".aot-args")
    ctx.actions.write(command_line, args)
    return DefaultInfo(executable = program, runfiles = ctx.runfiles([command_line]).merge(runfiles))

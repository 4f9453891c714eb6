package devenv;

import com.oracle.svm.common.option.IntentionallyUnsupportedOptions;
import com.oracle.svm.common.option.MultiOptionValue;
import com.oracle.svm.core.option.APIOption;
import com.oracle.svm.core.option.APIOptionGroup;
import com.oracle.svm.core.option.BundleMember;
import com.oracle.svm.core.option.HostedOptionKey;
import com.oracle.svm.core.option.OptionUtils;
import com.oracle.svm.core.option.RuntimeOptionKey;
import com.oracle.svm.util.ReflectionUtil;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import jdk.graal.compiler.options.OptionDescriptor;
import jdk.graal.compiler.options.OptionDescriptors;
import jdk.graal.compiler.options.OptionStability;
import jdk.graal.compiler.options.OptionsContainer;
import jdk.graal.compiler.util.json.JsonWriter;

/**
 * Prints what the launcher must know of the builder, as the JSON that launcher/home.go reads. Runs
 * patched into the builder's module, since the option classes are not exported.
 * Its argument is the file that Exports wrote.
 */
public class DescribeBuilder {
  public static void main(String[] args) throws IOException {
    Map<String, Object> options = new TreeMap<>();
    Map<String, Object> apiOptions = new TreeMap<>();
    for (OptionDescriptors set : OptionsContainer.getDiscoverableOptions(ClassLoader.getSystemClassLoader())) {
      for (OptionDescriptor option : set) {
        if (!IntentionallyUnsupportedOptions.contains(option.getOptionKey())) {
          options.put(option.getName(), describe(option));
        }
        for (APIOption api : OptionUtils.getAnnotationsByType(option, APIOption.class)) {
          Map<String, Object> entry = describe(option, api);
          apiOptions.put(((List<?>) entry.get("names")).getFirst().toString(), entry);
        }
      }
    }
    try (JsonWriter json = new JsonWriter(new OutputStreamWriter(System.out, StandardCharsets.UTF_8))) {
      json.print(new TreeMap<>(Map.of(
          "exports", Files.readAllLines(Path.of(args[0])),
          "modules", builderModules(),
          "options", options,
          "apiOptions", List.copyOf(apiOptions.values()))));
    }
  }

  private static List<String> builderModules() {
    return ModuleLayer.boot().modules().stream()
        .map(Module::getName).filter(name -> name.startsWith("org.graalvm.")).sorted().toList();
  }

  private static Map<String, Object> describe(OptionDescriptor option) {
    Map<String, Object> entry = new TreeMap<>();
    entry.put("boolean", option.getOptionValueType() == Boolean.class);
    entry.put("stable", option.getStability() == OptionStability.STABLE);
    boolean namesFiles = OptionUtils.getAnnotationsByType(option, BundleMember.class).stream()
        .anyMatch(member -> member.role() != BundleMember.Role.Ignore);
    if (namesFiles && !(option.getOptionKey() instanceof RuntimeOptionKey)
        && option.getOptionKey().getDefaultValue() instanceof MultiOptionValue<?> list
        && list.getValueType() == Path.class) {
      entry.put("pathDelimiter", list.getDelimiter());
    }
    return entry;
  }

  private static Map<String, Object> describe(OptionDescriptor option, APIOption api) {
    Map<String, Object> entry = new TreeMap<>();
    if (api.group() != APIOption.NullGroup.class) {
      // The members of a group, such as --gc, are the values of one list option.
      APIOptionGroup group = ReflectionUtil.newInstance(api.group());
      entry.put("names", List.of(APIOption.Utils.optionName(group.name())));
      entry.put("separators", List.of(String.valueOf(group.valueSeparator())));
      entry.put("translation", "-H:" + group.multiValueOption().getName() + "=");
      return entry;
    }
    entry.put("names", Stream.of(api.name()).map(APIOption.Utils::optionName).toList());
    entry.put("separators", new String(api.valueSeparator()).chars()
        .mapToObj(separator -> APIOption.Utils.valueSeparatorToString((char) separator)).toList());
    entry.put("deprecated", !api.deprecated().isEmpty());

    String prefix = option.getOptionKey() instanceof HostedOptionKey ? "-H:" : "-R:";
    if (option.getOptionValueType() == Boolean.class) {
      entry.put("bare", prefix + (api.kind() == APIOption.APIOptionKind.Negated ? "-" : "+") + option.getName());
      return entry;
    }
    String translation = prefix + option.getName() + "=";
    Stream.concat(Stream.of(api.fixedValue()), Stream.of(api.defaultValue())).findFirst()
        .ifPresent(value -> entry.put("bare", translation + transform(api, value)));
    if (api.fixedValue().length == 0) {
      entry.put("translation", translation);
      if (!transform(api, "%s").equals("%s")) entry.put("itemFormat", itemFormat(api));
    }
    return entry;
  }

  /** A value transformer is code. The launcher can do its work if it decorates each item of a list. */
  private static String itemFormat(APIOption api) {
    String format = transform(api, "%s");
    if (!transform(api, "a,b").equals(format.formatted("a") + "," + format.formatted("b"))) {
      throw new IllegalStateException("the launcher cannot transform the value of " + api.name()[0]);
    }
    return format;
  }

  private static String transform(APIOption api, String value) {
    Object result = value;
    for (Class<? extends Function<Object, Object>> transformer : api.valueTransformer()) {
      result = ReflectionUtil.newInstance(transformer).apply(result);
    }
    return result.toString();
  }
}

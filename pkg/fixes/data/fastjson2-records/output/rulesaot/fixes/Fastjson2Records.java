package rulesaot.fixes;

import com.alibaba.fastjson2.JSONFactory;
import com.alibaba.fastjson2.modules.ObjectReaderModule;
import com.alibaba.fastjson2.reader.ObjectReader;
import com.alibaba.fastjson2.reader.ObjectReaderProvider;
import com.alibaba.fastjson2.util.TypeUtils;
import java.lang.reflect.Type;
import org.apache.dubbo.rpc.model.ApplicationModel;
import org.apache.dubbo.rpc.model.FrameworkModel;
import org.apache.dubbo.rpc.model.ModuleModel;
import org.apache.dubbo.rpc.model.ScopeModelInitializer;

/** Makes fastjson2 read records through their constructors, even when asked to set fields. */
public final class Fastjson2Records implements ScopeModelInitializer {
  private static final ObjectReaderModule MODULE =
      new ObjectReaderModule() {
        @Override
        public ObjectReader<?> getObjectReader(ObjectReaderProvider provider, Type type) {
          Class<?> raw = TypeUtils.getMapping(type);
          if (raw == null || !raw.isRecord()) {
            return null;
          }
          return provider.getCreator().createObjectReader(raw, type, /* fieldBased= */ false, provider);
        }
      };

  @Override
  public void initializeFrameworkModel(FrameworkModel model) {
    JSONFactory.getDefaultObjectReaderProvider().register(MODULE);
  }

  @Override
  public void initializeApplicationModel(ApplicationModel model) {}

  @Override
  public void initializeModuleModel(ModuleModel model) {}
}

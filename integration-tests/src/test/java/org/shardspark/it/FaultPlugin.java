package org.shardspark.it;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.SparkConf;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.api.plugin.SparkPlugin;
import org.shardspark.internal.backend.Backend;
import org.shardspark.internal.device.Backends;
import org.shardspark.internal.device.DeviceKey;
import org.shardspark.internal.device.Devices;
import org.shardspark.internal.executor.ExecutorState;

/** Wraps the back ends that an executor opens, for as long as it lives. */
public final class FaultPlugin implements SparkPlugin {
  private static final String WRAPPER = "spark.test.backendWrapper";

  static Map<String, String> properties(Class<? extends UnaryOperator<Backend>> wrapper) {
    return Map.of("spark.plugins", FaultPlugin.class.getName(), WRAPPER, wrapper.getName());
  }

  static List<String> options(Class<? extends UnaryOperator<Backend>> wrapper) {
    return properties(wrapper).entrySet().stream().map(entry -> "--conf=" + entry).toList();
  }

  /** The embedded Spark's driver loads a plugin too, and does not look in {@code spark.jars}. */
  static ProcessBuilder loadableIn(ProcessBuilder launcher) {
    String jars = System.getProperty("shardspark.jar") + ":" + String.join(":", Trap.jars());
    launcher.environment().put("SPARK_DIST_CLASSPATH", jars);
    return launcher;
  }

  static SparkConf addTo(SparkConf conf, Class<? extends UnaryOperator<Backend>> wrapper) {
    properties(wrapper).forEach(conf::set);
    return conf;
  }

  @Override
  public DriverPlugin driverPlugin() {
    return new DriverPlugin() {};
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return new ExecutorPlugin() {
      @Override
      public void init(PluginContext context, Map<String, String> fromTheDriver) {
        String wrapper = context.conf().get(WRAPPER);
        openWith(key -> create(wrapper).apply(Backends.open(key)));
      }

      @Override
      public void shutdown() {
        openWith(Backends::open);
      }
    };
  }

  private static void openWith(Function<DeviceKey, Backend> backends) {
    Devices devices = ExecutorState.WARM.devices();
    devices.closeIdle();
    devices.abandonAll();
    try {
      FieldUtils.writeField(devices, "backends", backends, true);
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }

  @SuppressWarnings("unchecked")
  private static UnaryOperator<Backend> create(String name) {
    try {
      return Class.forName(name).asSubclass(UnaryOperator.class).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}

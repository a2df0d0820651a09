package org.shardspark.internal.cuda;

import static jcuda.driver.JCudaDriver.cuCtxSetCurrent;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRelease;
import static jcuda.driver.JCudaDriver.cuDevicePrimaryCtxRetain;
import static jcuda.driver.JCudaDriver.cuFuncGetAttribute;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemFree;
import static jcuda.driver.JCudaDriver.cuMemGetInfo;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleGetGlobal;
import static jcuda.driver.JCudaDriver.cuModuleLoadData;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import jcuda.driver.CUcontext;
import jcuda.driver.CUfunction;
import jcuda.driver.CUfunction_attribute;
import jcuda.driver.CUmodule;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;
import org.shardspark.internal.backend.device.Resource;
import org.shardspark.internal.failure.DeviceException;

/** A card's primary context, with the kernels that are loaded into it. Safe for many threads. */
public final class Context implements Resource {
  /**
   * The driver sets a kernel's local memory aside for every thread that the card can hold, and a
   * budget allows this much for that. On an H100 it is 3,040 bytes a thread, and SP1's compiled
   * chunks take up to 3,008.
   */
  public static final long LOCAL_BYTES = 784L << 20;

  private final Card card;
  private final int multiprocessors;
  private final CUcontext handle = new CUcontext();
  private final Map<String, CUmodule> modules = new ConcurrentHashMap<>();
  private final Map<Kernel<?>, CUfunction> functions = new ConcurrentHashMap<>();
  private final AtomicInteger proofs = new AtomicInteger();
  private final AtomicBoolean closed = new AtomicBoolean();

  public Context(Card card) {
    this.card = card;
    this.multiprocessors = card.multiprocessors();
    Driver.check(cuDevicePrimaryCtxRetain(handle, card.handle), "Creating a CUDA context");
  }

  public Card card() {
    return card;
  }

  public int multiprocessors() {
    return multiprocessors;
  }

  /** Counts a proof as running on the card until the result is closed. */
  public Resource countProof() {
    proofs.incrementAndGet();
    return proofs::decrementAndGet;
  }

  /** What the driver says is free on the whole card. */
  public long freeBytes() {
    enter();
    long[] free = new long[1];
    Driver.check(cuMemGetInfo(free, new long[1]), "Reading the GPU's free memory");
    return free[0];
  }

  /** The caller gives the address back to {@link #free}. */
  public long allocate(long bytes) {
    enter();
    Address address = new Address();
    int result = cuMemAlloc(address, bytes);
    if (result != CUresult.CUDA_SUCCESS) {
      throw Driver.failure(
          result, "Allocating %d MiB, with %d MiB free,".formatted(bytes >> 20, freeBytes() >> 20));
    }
    return address.value();
  }

  /** Like all that gives something back, it cannot fail: a lost device has nothing to free. */
  public void free(long address) {
    cuCtxSetCurrent(handle);
    cuMemFree(Address.of(address));
  }

  /** Makes a kernel of a module that is not in the jar ready to launch. */
  public void install(Kernel<?> kernel, byte[] image) {
    enter();
    modules.put(kernel.module(), load(kernel.module(), image));
    CUfunction function = find(kernel);
    int[] local = new int[1];
    Driver.check(
        cuFuncGetAttribute(
            local, CUfunction_attribute.CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, function),
        "Describing kernel " + kernel.name());
    long allowed = LOCAL_BYTES / card.residentThreads();
    if (local[0] > allowed) {
      throw new DeviceException(
          "Kernel %s takes %d bytes of local memory, and a memory budget allows for %d."
              .formatted(kernel.name(), local[0], allowed),
          false,
          null);
    }
    functions.put(kernel, function);
  }

  @Override
  public void close() {
    if (!closed.getAndSet(true)) {
      cuCtxSetCurrent(handle);
      modules.values().forEach(JCudaDriver::cuModuleUnload);
      cuDevicePrimaryCtxRelease(card.handle);
    }
  }

  boolean hasSeveralProofs() {
    return proofs.get() > 1;
  }

  /** Spark runs a task on any thread, so every use of the driver starts with this. */
  void enter() {
    Driver.check(cuCtxSetCurrent(handle), "Entering the CUDA context");
  }

  void enterIfAlive() {
    cuCtxSetCurrent(handle);
  }

  CUfunction function(Kernel<?> kernel) {
    return functions.computeIfAbsent(kernel, this::find);
  }

  long address(Symbol<?> symbol) {
    enter();
    Address address = new Address();
    CUmodule module = module(Kernel.module(symbol.field(), symbol.module()));
    Driver.check(
        cuModuleGetGlobal(address, new long[1], module, symbol.name()), "Finding " + symbol.name());
    return address.value();
  }

  private CUfunction find(Kernel<?> kernel) {
    CUfunction function = new CUfunction();
    Driver.check(
        cuModuleGetFunction(function, module(kernel.module()), kernel.name()),
        "Finding kernel " + kernel.name());
    return function;
  }

  private CUmodule module(String name) {
    return modules.computeIfAbsent(name, absent -> load(name, Kernel.image(name)));
  }

  private CUmodule load(String name, byte[] image) {
    CUmodule module = new CUmodule();
    int result = cuModuleLoadData(module, image);
    if (result != CUresult.CUDA_SUCCESS) {
      throw Driver.failure(
          result,
          "Loading the %s kernels on %s (%d.%d), with a driver for CUDA %s,"
              .formatted(
                  name,
                  card.name(),
                  card.computeMajor(),
                  card.computeMinor(),
                  Toolkit.describe(Driver.version())));
    }
    return module;
  }
}

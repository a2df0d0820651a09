package org.shardspark.internal.cuda;

import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuDeviceGetAttribute;
import static jcuda.driver.JCudaDriver.cuDeviceGetName;
import static jcuda.driver.JCudaDriver.cuDeviceTotalMem;

import java.nio.charset.StandardCharsets;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdevice_attribute;

/** One GPU that this process can see. Asking about it creates no context. */
public final class Card {
  final CUdevice handle = new CUdevice();

  public Card(int ordinal) {
    Driver.initialise();
    Driver.check(cuDeviceGet(handle, ordinal), "Finding GPU " + ordinal);
  }

  public String name() {
    byte[] name = new byte[256];
    Driver.check(cuDeviceGetName(name, name.length, handle), "Reading the GPU's name");
    return new String(name, StandardCharsets.UTF_8).split("\0", 2)[0];
  }

  public long memoryBytes() {
    long[] bytes = new long[1];
    Driver.check(cuDeviceTotalMem(bytes, handle), "Reading the GPU's size");
    return bytes[0];
  }

  public int computeMajor() {
    return attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  }

  public int computeMinor() {
    return attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  public int multiprocessors() {
    return attribute(CUdevice_attribute.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  }

  private int attribute(int attribute) {
    int[] value = new int[1];
    Driver.check(cuDeviceGetAttribute(value, attribute, handle), "Describing the GPU");
    return value[0];
  }
}

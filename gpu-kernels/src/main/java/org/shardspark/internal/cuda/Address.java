package org.shardspark.internal.cuda;

import jcuda.driver.CUdeviceptr;

/** JCuda's pointers as plain numbers, and back. Host and device share one address space. */
final class Address extends CUdeviceptr {
  private static final CUdeviceptr NULL = new CUdeviceptr();

  static CUdeviceptr of(long address) {
    return NULL.withByteOffset(address);
  }

  /** What the driver wrote into this pointer. */
  long value() {
    return getNativePointer();
  }
}

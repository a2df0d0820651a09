package jcuda.driver;

/** A stream from its handle, which JCuda lets only its own package make. */
public final class BorrowedStream extends CUstream {
  public BorrowedStream(long handle) {
    super(handle);
  }
}

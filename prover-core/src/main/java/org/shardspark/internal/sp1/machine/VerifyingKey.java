package org.shardspark.internal.sp1.machine;

import java.util.List;
import org.shardspark.internal.hash.Digest;

/** SP1's key for one program. {@code initialSum} is a curve point: x, then y, 7 elements each. */
public record VerifyingKey(
    List<Integer> startPc,
    List<Integer> initialSum,
    Digest preprocessedCommitment,
    int untrustedPrograms) {}

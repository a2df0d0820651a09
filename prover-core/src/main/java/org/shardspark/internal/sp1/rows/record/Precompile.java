package org.shardspark.internal.sp1.rows.record;

import static org.shardspark.internal.sp1.rows.record.Footprint.combining;
import static org.shardspark.internal.sp1.rows.record.Footprint.decompression;
import static org.shardspark.internal.sp1.rows.record.Footprint.keccak;
import static org.shardspark.internal.sp1.rows.record.Footprint.shaCompression;
import static org.shardspark.internal.sp1.rows.record.Footprint.shaExtension;
import static org.shardspark.internal.sp1.rows.record.Footprint.transforming;
import static org.shardspark.internal.sp1.rows.record.Footprint.withCarry;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The system calls that have chips of their own. */
@SuppressWarnings("ImmutableEnumChecker")
public enum Precompile {
  SHA_EXTEND(0x300105, Place.CORE, shaExtension(), "ShaExtend", "ShaExtendControl"),
  SHA_COMPRESS(0x010106, Place.CORE, shaCompression(), "ShaCompress", "ShaCompressControl"),
  KECCAK_PERMUTE(0x010109, Place.OWN_SHARD, keccak(), "KeccakPermute", "KeccakPermuteControl"),
  POSEIDON2(0x000133, Place.CORE, transforming(8), "Poseidon2"),
  ED_ADD(0x010107, Place.OWN_SHARD, combining(8), "EdAddAssign"),
  ED_DECOMPRESS(0x000108, Place.OWN_SHARD, decompression(), "EdDecompress"),
  SECP256K1_ADD(0x01010a, Place.OWN_SHARD, combining(8), "Secp256k1AddAssign"),
  SECP256K1_DOUBLE(0x00010b, Place.OWN_SHARD, transforming(8), "Secp256k1DoubleAssign"),
  SECP256R1_ADD(0x01012c, Place.OWN_SHARD, combining(8), "Secp256r1AddAssign"),
  SECP256R1_DOUBLE(0x00012d, Place.OWN_SHARD, transforming(8), "Secp256r1DoubleAssign"),
  BN254_ADD(0x01010e, Place.OWN_SHARD, combining(8), "Bn254AddAssign"),
  BN254_DOUBLE(0x00010f, Place.OWN_SHARD, transforming(8), "Bn254DoubleAssign"),
  BLS12381_ADD(0x01011e, Place.OWN_SHARD, combining(12), "Bls12381AddAssign"),
  BLS12381_DOUBLE(0x00011f, Place.OWN_SHARD, transforming(12), "Bls12381DoubleAssign"),
  BLS12381_FP_ADD(0x010120, Place.CORE, combining(6), "Bls12381FpOpAssign"),
  BLS12381_FP_SUB(0x010121, Place.CORE, combining(6), "Bls12381FpOpAssign"),
  BLS12381_FP_MUL(0x010122, Place.CORE, combining(6), "Bls12381FpOpAssign"),
  BLS12381_FP2_ADD(0x010123, Place.OWN_SHARD, combining(12), "Bls12381Fp2AddSubAssign"),
  BLS12381_FP2_SUB(0x010124, Place.OWN_SHARD, combining(12), "Bls12381Fp2AddSubAssign"),
  BLS12381_FP2_MUL(0x010125, Place.OWN_SHARD, combining(12), "Bls12381Fp2MulAssign"),
  BN254_FP_ADD(0x010126, Place.CORE, combining(4), "Bn254FpOpAssign"),
  BN254_FP_SUB(0x010127, Place.CORE, combining(4), "Bn254FpOpAssign"),
  BN254_FP_MUL(0x010128, Place.CORE, combining(4), "Bn254FpOpAssign"),
  BN254_FP2_ADD(0x010129, Place.OWN_SHARD, combining(8), "Bn254Fp2AddSubAssign"),
  BN254_FP2_SUB(0x01012a, Place.OWN_SHARD, combining(8), "Bn254Fp2AddSubAssign"),
  BN254_FP2_MUL(0x01012b, Place.OWN_SHARD, combining(8), "Bn254Fp2MulAssign"),
  UINT256_MUL(0x01011d, Place.OWN_SHARD, combining(4, 8), "Uint256MulMod"),
  UINT256_ADD_CARRY(0x010130, Place.CORE, withCarry(), "Uint256Ops"),
  UINT256_MUL_CARRY(0x010131, Place.CORE, withCarry(), "Uint256Ops");

  private enum Place {
    CORE,
    OWN_SHARD
  }

  private static final Map<Long, Precompile> BY_CODE =
      Stream.of(values()).collect(Collectors.toMap(Precompile::code, Function.identity()));

  private final long code;
  private final Place place;
  private final Footprint footprint;
  private final List<String> chips;

  Precompile(long code, Place place, Footprint footprint, String... chips) {
    this.code = code;
    this.place = place;
    this.footprint = footprint;
    this.chips = List.of(chips);
  }

  public static Optional<Precompile> of(long code) {
    return Optional.ofNullable(BY_CODE.get(code));
  }

  /** The number that a program puts in t0. */
  public long code() {
    return code;
  }

  public int id() {
    return (int) code & 0xff;
  }

  /** Whether its rows are left to a precompile shard. */
  public boolean isDeferred() {
    return place == Place.OWN_SHARD;
  }

  /** How many registers it reads, from a0 on. */
  public int arguments() {
    return this == UINT256_ADD_CARRY || this == UINT256_MUL_CARRY ? 5 : 2;
  }

  public Footprint footprint() {
    return footprint;
  }

  public List<String> chips() {
    return chips;
  }

  /** How many rows a call takes of one of its {@link #chips}. */
  public static int rowsPerCall(String chip) {
    return switch (chip) {
      case "KeccakPermute" -> 24;
      case "ShaExtend" -> 48;
      case "ShaCompress" -> 80;
      default -> 1;
    };
  }
}

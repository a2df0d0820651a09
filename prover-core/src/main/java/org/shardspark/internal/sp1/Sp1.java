package org.shardspark.internal.sp1;

import java.io.IOException;
import java.io.InputStream;
import java.util.Optional;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.sp1.compressed.RecursionProof;
import org.shardspark.internal.sp1.format.KeyCodec;
import org.shardspark.internal.sp1.format.MachineJson;
import org.shardspark.internal.sp1.machine.Machine;
import org.shardspark.internal.sp1.machine.VerifyingKey;
import org.shardspark.internal.system.BridgeProgram;
import org.shardspark.internal.system.Lowering;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.system.Recursion;

/** SP1's Hypercube. */
public enum Sp1 implements ProofSystem {
  SYSTEM;

  @Override
  public Field field() {
    return Field.KOALA_BEAR;
  }

  @Override
  public String label() {
    return MachineJson.SYSTEM;
  }

  @Override
  public String zkVmName() {
    return Sp1KeyRules.ZKVM_NAME;
  }

  @Override
  public int elfBits() {
    return 64;
  }

  @Override
  public BridgeProgram bridge() {
    return new Sp1Bridge();
  }

  @Override
  public Optional<Recursion> recursion(String machineDigest, byte[] key) {
    return Optional.of(new Sp1Recursion(decodeKey(key)));
  }

  @Override
  public Unkeyed readMachine(InputStream input, String listedDigest) throws IOException {
    Machine machine = MachineJson.read(input, listedDigest);
    return key -> new Sp1KeyedMachine(machine, decodeKey(key));
  }

  /** Whether {@link #lower} accepts it. */
  public boolean canProve(OwnMachine machine) {
    return Sp1Lowering.admits(machine);
  }

  @Override
  public Lowering lower(OwnMachine machine) {
    return new Sp1Lowering(machine);
  }

  @Override
  public void verifyDeferred(byte[] proof) {
    RecursionProof.decode(proof).verifyComplete();
  }

  @Override
  public boolean recognisesKey(byte[] bytes) {
    return KeyCodec.isKey(bytes);
  }

  @Override
  public VerifyingKey decodeKey(byte[] bytes) {
    return KeyCodec.decode(bytes);
  }
}

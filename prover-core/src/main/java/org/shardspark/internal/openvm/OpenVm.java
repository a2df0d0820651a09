package org.shardspark.internal.openvm;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.shardspark.internal.field.Field;
import org.shardspark.internal.openvm.format.KeyJson;
import org.shardspark.internal.openvm.format.MachineJson;
import org.shardspark.internal.openvm.machine.VerifyingKey;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.system.BridgeProgram;
import org.shardspark.internal.system.Lowering;
import org.shardspark.internal.system.ProofSystem;
import org.shardspark.internal.system.Recursion;

/** OpenVM's SWIRL. Its segments are the shards. */
public enum OpenVm implements ProofSystem {
  SYSTEM;

  @Override
  public Field field() {
    return Field.BABY_BEAR;
  }

  @Override
  public String label() {
    return MachineJson.SYSTEM;
  }

  @Override
  public String zkVmName() {
    return Rv32im.NAME;
  }

  @Override
  public int elfBits() {
    return 32;
  }

  @Override
  public BridgeProgram bridge() {
    return new OpenVmBridge();
  }

  @Override
  public Optional<Recursion> recursion(String machineDigest, byte[] key) {
    try {
      return Optional.of(new OpenVmRecursion(machineDigest, decodeKey(key)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Unkeyed readMachine(InputStream input, String listedDigest) throws IOException {
    MachineJson file = MachineJson.read(input, listedDigest);
    return bytes -> {
      VerifyingKey key = decodeKey(bytes);
      KeyJson.check(key, file.machine());
      return new OpenVmKeyedMachine(file.machine(), file.lookupBounds(), key);
    };
  }

  @Override
  public Lowering lower(OwnMachine machine) {
    return new OpenVmLowering(machine);
  }

  @Override
  public boolean recognisesKey(byte[] bytes) {
    return KeyJson.namesItsFormat(bytes);
  }

  @Override
  public VerifyingKey decodeKey(byte[] bytes) throws IOException {
    return KeyJson.decode(bytes);
  }
}

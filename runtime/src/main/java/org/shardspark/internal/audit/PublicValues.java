package org.shardspark.internal.audit;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardspark.internal.air.Links;
import org.shardspark.internal.folder.TrustedMachine;
import org.shardspark.internal.ownair.OwnMachine;
import org.shardspark.internal.system.Proof;

/** What a verified proof shows, under the names of the machine that was trusted. */
public final class PublicValues {
  private PublicValues() {}

  /** In the proof's order. One that has no name of its own is called {@code public[i]}. */
  public static Map<String, Integer> of(Proof proof, Optional<TrustedMachine> trusted) {
    List<String> names =
        trusted
            .flatMap(TrustedMachine::own)
            .map(OwnMachine::publicValues)
            .orElseGet(proof::publicValueNames);
    List<Integer> values = proof.publicValues();
    Map<String, Integer> named = new LinkedHashMap<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      Integer value = values.get(i);
      // Each of OpenVM's chips has its own copy of the values that it reads.
      boolean usable = !name.isEmpty() && named.getOrDefault(name, value).equals(value);
      named.put(usable ? name : "public[" + i + "]", value);
    }
    Links.NUMBERING.forEach(named::remove);
    return Collections.unmodifiableMap(named);
  }
}

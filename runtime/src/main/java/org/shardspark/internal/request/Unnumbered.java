package org.shardspark.internal.request;

import java.io.Serializable;
import java.net.URI;
import java.util.Map;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.storage.ProofWriter;

/**
 * Where a run keeps the proofs that have no number: those of its tree, and of shards for a time.
 *
 * @param earlier other runs' files, by name
 */
record Unnumbered(ProofWriter writer, URI own, Map<String, ProofPlace.Earlier> earlier)
    implements Serializable {
  Unnumbered(OutputFolder out) {
    this(out.writer(), out.makeUnnumbered().uri(), out.earlierUnnumbered());
  }

  boolean resumes() {
    return !earlier.isEmpty();
  }

  ProofPlace placeOf(String name) {
    return new ProofPlace(new ProofPlace.Waiting(writer, own, name), earlier.get(name));
  }
}

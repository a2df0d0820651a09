package org.shardspark.internal.storage;

import java.util.List;
import java.util.Set;

/** A folder in which each run of a program has one of its own, which only its owner may enter. */
record RunFolders(HadoopFolder root, String batchDigest, RunId run) {
  HadoopFolder own() {
    return root.folder(nameOf(run)).ownerOnly();
  }

  /** Those of the batch's other runs, ended or not. Any may go while it is read. */
  List<HadoopFolder> others() {
    return names().stream()
        .filter(name -> isOfThisBatch(name) && !name.equals(nameOf(run)))
        .map(name -> root.folder(name).ownerOnly())
        .toList();
  }

  Set<String> names() {
    return root.list().keySet();
  }

  boolean holdsNothingOfAnotherBatch() {
    return names().stream().allMatch(name -> isOfThisBatch(name) || isEmptied(name));
  }

  void deleteOwn() {
    delete(Set.of(nameOf(run)));
  }

  void delete(Set<String> names) {
    names.forEach(root::delete);
    root.deleteIfEmpty();
  }

  private boolean isOfThisBatch(String name) {
    return RunId.atEndOf(name).map(this::nameOf).filter(name::equals).isPresent();
  }

  /** Some object stores list a folder for minutes after its files have gone. */
  private boolean isEmptied(String name) {
    return RunId.atEndOf(name).isPresent() && root.folder(name).list().isEmpty();
  }

  private String nameOf(RunId other) {
    return batchDigest + "-" + other;
  }
}

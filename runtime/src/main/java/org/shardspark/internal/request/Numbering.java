package org.shardspark.internal.request;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.shardspark.internal.bridge.Halt;
import org.shardspark.internal.program.NumberProofs;
import org.shardspark.internal.shard.ProofReceipt;
import org.shardspark.internal.shard.ShardName;
import org.shardspark.internal.storage.OutputFolder;
import org.shardspark.internal.storage.ProofPlace;
import org.shardspark.internal.work.Graph;
import org.shardspark.internal.work.Node;

/**
 * Gives a program's proofs their places. The verifier's order starts with the precompile shards, so
 * no shard has a number until the program has halted. A proof that is made before waits in {@code
 * unnumbered/}.
 */
final class Numbering {
  private static final int MOVES_AN_ITEM = 64;

  private record Made(ShardName cut, ProofReceipt receipt) {}

  private final OutputFolder out;
  private final Graph graph;
  private final Node<Halt> halt;
  private final BiConsumer<Integer, ProofReceipt> inPlace;
  private final Unnumbered unnumbered;
  private final List<Made> waiting = new ArrayList<>();

  /** {@code inPlace} takes each proof once it lies under its number. */
  Numbering(
      OutputFolder out,
      Unnumbered unnumbered,
      Graph graph,
      Node<Halt> halt,
      BiConsumer<Integer, ProofReceipt> inPlace) {
    this.out = out;
    this.graph = graph;
    this.halt = halt;
    this.inPlace = inPlace;
    this.unnumbered = unnumbered;
    halt.then(this::moveWaiting);
  }

  /** As far as it is known now. */
  ShardName nameOf(ShardName cut) {
    return halt.now().map(end -> ShardName.numbered(numbered(cut, end).shard())).orElse(cut);
  }

  ProofPlace placeOf(ShardName cut) {
    ProofPlace early = waitingPlace(cut);
    return halt.now().map(end -> new ProofPlace(numbered(cut, end), early.earlier())).orElse(early);
  }

  void made(ShardName cut, ProofPlace place, ProofReceipt receipt) {
    if (place.target() instanceof ProofPlace.Numbered known) {
      inPlace.accept(known.shard(), receipt);
    } else {
      waiting.add(new Made(cut, receipt));
      halt.now().ifPresent(this::moveWaiting);
    }
  }

  private void moveWaiting(Halt end) {
    for (int first = 0; first < waiting.size(); first += MOVES_AN_ITEM) {
      List<Made> proofs =
          List.copyOf(waiting.subList(first, Math.min(waiting.size(), first + MOVES_AN_ITEM)));
      graph
          .add(new NumberProofs(proofs.stream().map(made -> move(made, end)).toList()))
          .then(
              moved ->
                  proofs.forEach(
                      made -> inPlace.accept(numbered(made.cut, end).shard(), made.receipt)));
    }
    waiting.clear();
  }

  private NumberProofs.Move move(Made made, Halt end) {
    return new NumberProofs.Move(
        waitingPlace(made.cut).target(),
        numbered(made.cut, end),
        made.receipt.entry().proofDigest());
  }

  private ProofPlace waitingPlace(ShardName cut) {
    return unnumbered.placeOf(cut + ".proof");
  }

  private ProofPlace.Numbered numbered(ShardName cut, Halt end) {
    return new ProofPlace.Numbered(out.writer(), end.number(cut.kind(), cut.index()));
  }
}

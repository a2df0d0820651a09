package org.shardspark.internal.sweep;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.shardspark.internal.failure.GuestFaultException;
import org.shardspark.internal.program.Guest;
import org.shardspark.internal.report.Waits;
import org.shardspark.internal.request.Goal;
import org.shardspark.internal.request.ProgramRequest;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;

/** The files of an inbox, each as the one input of a program. */
public final class Inputs implements Items {
  /** Nothing shows that an input is whole, so one that was written this recently is watched. */
  private static final Duration QUIET = Duration.ofSeconds(2);

  /** The names under which tools write a file that they will rename. */
  private static final Pattern UNFINISHED =
      Pattern.compile(
          ".*\\.(tmp|part|partial|filepart|crdownload|_COPYING_)",
          Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

  private final Inbox inbox;
  private final Guest program;
  private final Goal goal;
  private final Settings settings;
  private volatile Instant listed = Instant.now();

  /** {@code program} has no input. A mistake that would fail every input is thrown here. */
  public Inputs(Inbox inbox, Guest program, Goal goal, Settings settings) {
    ProgramRequest.check(program.on(Guest.File.of("", new byte[0])), goal, settings);
    this.inbox = inbox;
    this.program = program;
    this.goal = goal;
    this.settings = settings;
  }

  @Override
  public List<HadoopFolder.Entry> list() {
    List<HadoopFolder.Entry> entries = inbox.entries();
    listed = Instant.now();
    return entries.stream()
        .filter(entry -> !program.isMadeOf(inbox.folder().describe(entry.name())))
        .toList();
  }

  @Override
  public Verdict take(HadoopFolder.Entry entry, Prover prover) {
    String name = entry.name();
    if (entry.isFolder()) {
      return Verdict.skipped(name, "it is a folder, and an input is a file.");
    }
    if (UNFINISHED.matcher(name).matches()) {
      return Verdict.skipped(name, "its name is that of an unfinished file.");
    }
    if (!staysAsListed(entry)) {
      return Verdict.skipped(name, "it is still being written, has gone, or is no plain file.");
    }
    Guest guest = program.on(Guest.File.of(inbox.folder().folder(name)));
    HadoopFolder proofs = inbox.out().folder(name);
    if (new OutputFolder(proofs, guest.digest(settings)).holdsResult()
        && goal.wasReachedIn(proofs)) {
      return Verdict.provedEarlier(name);
    }
    FaultFile fault = new FaultFile(proofs, attemptOf(guest));
    fault.throwOrRemove();
    try {
      return Verdict.proved(
          name, prover.prove(new ProgramRequest(guest, proofs, goal, settings)::run));
    } catch (GuestFaultException e) {
      fault.record(e);
      throw e;
    }
  }

  /** The storage's clock may be ahead of this one, so the wait counts from the listing. */
  private boolean staysAsListed(HadoopFolder.Entry entry) {
    if (entry.modified().isAfter(listed.minus(QUIET))) {
      Instant quietAt = listed.plus(QUIET);
      boolean unused = Waits.until(() -> Instant.now().isAfter(quietAt), QUIET);
    }
    Optional<HadoopFolder.Entry> now = inbox.folder().file(entry.name());
    // An object store may give milliseconds in a listing, and only seconds for one file.
    return now.isPresent()
        && now.get().bytes() == entry.bytes()
        && now.get().modified().getEpochSecond() == entry.modified().getEpochSecond();
  }

  /** Names all that decides whether the guest fails. */
  private String attemptOf(Guest guest) {
    String limits = guest.maxCycles() + " " + settings.maxShards();
    return DigestUtils.sha256Hex(guest.digest(settings) + " " + limits + " " + goal.compresses());
  }
}

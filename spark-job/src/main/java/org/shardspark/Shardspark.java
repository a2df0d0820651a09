package org.shardspark;

import static org.shardspark.internal.api.PublicFailures.translating;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.jspecify.annotations.Nullable;
import org.shardspark.air.Machine;
import org.shardspark.internal.audit.FileAudit;
import org.shardspark.internal.audit.ProofAudit;
import org.shardspark.internal.audit.Statement;
import org.shardspark.internal.conf.SparkSettings;
import org.shardspark.internal.driver.SparkScheduler;
import org.shardspark.internal.explore.Coefficients;
import org.shardspark.internal.explore.SingleSteps;
import org.shardspark.internal.explore.Summary;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.folder.ProofSystems;
import org.shardspark.internal.folder.Trusted;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.ownair.OwnJson;
import org.shardspark.internal.platform.Jdks;
import org.shardspark.internal.request.CompressRequest;
import org.shardspark.internal.request.ProgramRequest;
import org.shardspark.internal.request.Watcher;
import org.shardspark.internal.settings.Settings;
import org.shardspark.internal.singlestep.Polynomials;
import org.shardspark.internal.sql.Sessions;
import org.shardspark.internal.storage.HadoopFolder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Shardspark on a Spark that its caller has started, and will stop. It is immutable, and threads
 * may share it.
 *
 * <pre>{@code
 * Shardspark shardspark = Shardspark.on(spark).withSetting("spark.shardspark.device", "gpu");
 * Proofs proofs = shardspark.batch("hdfs:///batch").prove("hdfs:///proofs");
 * System.out.println(proofs.inspect());
 * }</pre>
 */
public final class Shardspark {
  private static final Logger LOG = LoggerFactory.getLogger(Shardspark.class);

  private final JavaSparkContext context;
  private final @Nullable SparkSession session;
  private final Map<String, String> settings;

  private Shardspark(
      JavaSparkContext context, @Nullable SparkSession session, Map<String, String> settings) {
    Jdks.requireSupported();
    this.context = context;
    this.session = session;
    this.settings = settings;
  }

  /**
   * Each call takes its {@code spark.shardspark.*} settings from the session's configuration as it
   * is then. A session of Spark Connect is refused, as it cannot run tasks of ours.
   */
  public static Shardspark on(SparkSession spark) {
    return translating(() -> new Shardspark(Sessions.contextOf(spark), spark, Map.of()));
  }

  /** For a Spark without a session. Only the methods with a DataFrame need Spark SQL's jars. */
  public static Shardspark onContext(JavaSparkContext spark) {
    return translating(() -> new Shardspark(spark, null, Map.of()));
  }

  /**
   * Short for {@link #onContext}, {@link #withSetting} for each setting, {@link #batch} and {@link
   * Batch#prove}.
   */
  public static Proofs prove(
      JavaSparkContext spark, String batch, String out, Map<String, String> settings) {
    return translating(() -> new Shardspark(spark, null, Map.copyOf(settings)))
        .batch(batch)
        .prove(out);
  }

  /** As {@link #verify(String)}, with no Spark at all. */
  public static Proofs verify(String proofs, Configuration hadoop) {
    return verify(proofs, Trust.zkVms(), hadoop);
  }

  /** As {@link #verify(String, Trust)}, with no Spark at all. */
  public static Proofs verify(String proofs, Trust trust, Configuration hadoop) {
    return audit(proofs, hadoop, () -> trust.resolve(hadoop));
  }

  private static Proofs audit(String proofs, Configuration hadoop, Supplier<Trusted> trust) {
    return translating(
        () -> {
          Jdks.requireSupported();
          HadoopFolder folder = HadoopFolder.at(proofs, hadoop);
          if (FileAudit.namesAFile(folder)) {
            throw new BadInputException(
                folder
                    + " is no folder. Verify a proof's file with verifyFile, or verify_file in Python.");
          }
          Trusted trusted = trust.get();
          Statement said = ProofAudit.verify(folder, trusted);
          return new Proofs(folder, said.proofs().manifest(), said.finals(), trusted.machine());
        });
  }

  /** A copy with a {@code spark.shardspark.*} setting that overrides Spark's. */
  public Shardspark withSetting(String key, String value) {
    Map<String, String> more = new HashMap<>(settings);
    more.put(key, value);
    Shardspark changed = new Shardspark(context, session, more);
    Settings unused = translating(changed::settings);
    return changed;
  }

  /**
   * Runs a program on the driver, with no proof and no GPU, and verifies the proofs that it is
   * given. A {@linkplain ShardsparkException#isGuestFault guest's fault} is bad input.
   */
  public Execution execute(Program program) {
    return translating(() -> execute(program, LOG::info));
  }

  /** As {@link #execute(Program)}, in the background. */
  public Job<Execution> startExecuting(Program program) {
    return new Job<>(null, 0, watcher -> execute(program, watcher));
  }

  /**
   * Runs a program on an executor, and proves and verifies each shard as soon as it is cut.
   * Progress and what the guest prints go to this class's logger. A guest's fault is as in {@link
   * #execute(Program)}.
   *
   * @param out a new or empty folder, or that of an earlier run on the same input, which is resumed
   */
  public Proofs prove(Program program, String out, Mode mode) {
    return translating(() -> prove(program, out, mode, LOG::info));
  }

  /** As {@link #prove(Program, String, Mode)}, in the background. */
  public Job<Proofs> startProving(Program program, String out, Mode mode) {
    return new Job<>(context(), 0, watcher -> prove(program, out, mode, watcher));
  }

  /**
   * Adds one proof of the whole run to a folder of a program's core proofs, and then verifies the
   * folder. It needs the zkVM's bridge, but not the program. It takes a machine with OpenVM's
   * extensions as it finds it, so {@linkplain #verify(String, Trust) verify} another's folder
   * first.
   */
  public Proofs compress(String proofs, Mode mode) {
    return translating(() -> compress(proofs, mode, LOG::info));
  }

  /** As {@link #compress(String, Mode)}, in the background. */
  public Job<Proofs> startCompressing(String proofs, Mode mode) {
    return new Job<>(context(), 0, watcher -> compress(proofs, mode, watcher));
  }

  /** Whether {@link #batch} has something to open there, as opposed to a program's file. */
  public boolean isBatch(String location) {
    return translating(() -> folder(location).has(FileNames.BATCH_INDEX));
  }

  /** Opens a batch that a bridge has exported, or that was imported. */
  public Batch batch(String location) {
    return translating(() -> new Batch(this, folder(location)));
  }

  /** Starts a batch of an own AIR, which has no tables yet. */
  public Importer importer(Machine machine) {
    return translating(() -> new Importer(this, OwnJson.parse(machine.toJson())));
  }

  /** Commitments to files on the Grumpkin curve. */
  public SparkGrumpkin grumpkin() {
    return new SparkGrumpkin(this);
  }

  /** Of a batch or a folder of proofs. It verifies nothing. */
  public Inspection inspect(String location) {
    return translating(() -> new Inspection(Summary.of(folder(location))));
  }

  /**
   * Verifies every proof of a folder and the rules across shards, on the driver and with no GPU.
   * The machine must be SP1's or OpenVM's virtual machine, and the program may be any: compare
   * {@link Proofs#programKey} with the one that you expect.
   */
  public Proofs verify(String proofs) {
    return verify(proofs, Trust.zkVms());
  }

  /**
   * The same for what you trust. If that is too little to tell what was proved, the failure is one
   * of bad input.
   */
  public Proofs verify(String proofs, Trust trust) {
    Configuration hadoop = context.hadoopConfiguration();
    return audit(
        proofs,
        hadoop,
        () -> trust.resolve(hadoop, () -> Optional.ofNullable(settings().bridge())));
  }

  /**
   * The same for this own AIR. One that has preprocessed columns needs its key too, or {@link
   * Trust#withPreprocessed}.
   */
  public Proofs verify(String proofs, Machine machine) {
    return verify(proofs, Trust.zkVms().withMachine(machine));
  }

  /**
   * The same, and that they have this key.
   *
   * @param key the location of a batch's {@code verifying.key}
   */
  public Proofs verify(String proofs, Machine machine, String key) {
    return verify(proofs, Trust.zkVms().withMachine(machine).withKey(key));
  }

  /**
   * As {@code shardspark verify --machine}.
   *
   * @param machine the location of a batch's {@code machine.json.gz}, or of an own AIR's file
   */
  public Proofs verify(String proofs, String machine) {
    return verify(proofs, Trust.zkVms().withMachine(machine));
  }

  /** The same with {@code --key}. */
  public Proofs verify(String proofs, String machine, String key) {
    return verify(proofs, Trust.zkVms().withMachine(machine).withKey(key));
  }

  /** {@link ProofFile#verify(String, String, Configuration)} on this Spark's file systems. */
  public ProofFile verifyFile(String file, String programKey) {
    return ProofFile.verify(file, programKey, context.hadoopConfiguration());
  }

  /** The same with {@link Trust#withBaseline}. */
  public ProofFile verifyFile(String file, Trust trust) {
    return ProofFile.verify(file, trust, context.hadoopConfiguration());
  }

  /**
   * Takes each column as the coefficients of a polynomial, lowest first, and evaluates it on a
   * coset of 2^logBlowup times as many points. One executor does it, on the device that would
   * prove. The columns' height is a power of two, and the result has at most 2^22 cells.
   *
   * <pre>{@code
   * Columns line = new Columns().add("f", new int[] {1, 2});       // 1 + 2x
   * shardspark.cosetDft("sp1", line, 0, 3).column(0);               // f(3), f(−3)
   * }</pre>
   *
   * @param system {@code "sp1"} or {@code "openvm"}, for its field
   * @param shift the coset's first point. Row i is at shift·ω^i, where ω is a power of the field's
   *     least generator, 3 or 31
   */
  public Evaluations cosetDft(String system, Columns columns, int logBlowup, int shift) {
    return translating(
        () -> {
          Polynomials polynomials = polynomials(system, columns, logBlowup);
          return new Evaluations(
              steps().cosetDft(polynomials, shift), polynomials.columns().size());
        });
  }

  /**
   * The eight elements of a Poseidon2 Merkle root. Its leaves are the rows of {@link #cosetDft}
   * with shift 1, in bit-reversed order, as in the commitments of SP1's proofs. The system chooses
   * only the field and its hash: {@link Batch#commit} has OpenVM's own layout.
   */
  public List<Integer> commit(String system, Columns columns, int logBlowup) {
    return translating(() -> steps().commit(polynomials(system, columns, logBlowup)));
  }

  JavaSparkContext context() {
    if (context.sc().isStopped()) {
      throw new ShardsparkException(
          ShardsparkException.Kind.BAD_INPUT,
          "The Spark that this was opened on has stopped. Open it again on one that runs.",
          null);
    }
    return context;
  }

  SparkSession session() {
    JavaSparkContext unused = context();
    return session == null ? SparkSession.builder().getOrCreate() : session;
  }

  HadoopFolder folder(String location) {
    return HadoopFolder.at(location, context.hadoopConfiguration());
  }

  Settings settings() {
    SparkConf conf = context.getConf();
    if (session != null) {
      Sessions.addSettings(session, conf);
    }
    return SparkSettings.of(conf, settings);
  }

  SingleSteps steps() {
    return new SingleSteps(context(), settings());
  }

  private Execution execute(Program program, Watcher watcher) {
    return Execution.of(program.read(context.hadoopConfiguration()), settings(), watcher);
  }

  private Proofs prove(Program program, String out, Mode mode, Watcher watcher) {
    HadoopFolder proofs = folder(out);
    ProgramRequest request =
        new ProgramRequest(
            program.read(context.hadoopConfiguration()), proofs, mode.goal(), settings());
    if (context.isLocal()) {
      boolean unused = request.runBridgeInPlace();
    }
    return Proofs.made(proofs, request.run(new SparkScheduler(context()), watcher));
  }

  /** A request that keeps an earlier run's compressed proof has not verified the core proofs. */
  private Proofs compress(String proofs, Mode mode, Watcher watcher) {
    HadoopFolder folder = folder(proofs);
    Manifest unused =
        new CompressRequest(folder, mode.goal(), settings())
            .run(new SparkScheduler(context()), watcher);
    Statement said = ProofAudit.verifyOwn(folder);
    return new Proofs(folder, said.proofs().manifest(), said.finals(), Optional.empty());
  }

  private static Polynomials polynomials(String system, Columns columns, int logBlowup) {
    return Coefficients.of(ProofSystems.fieldOf(system), columns.source().columns(), logBlowup);
  }
}

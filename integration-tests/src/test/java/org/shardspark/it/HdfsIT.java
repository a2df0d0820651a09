package org.shardspark.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardspark.it.Commands.shardspark;

import java.io.IOException;
import java.nio.file.Path;
import java.security.PrivilegedAction;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FileNames;
import org.shardspark.internal.storage.HadoopFolder;
import org.shardspark.internal.storage.OutputFolder;

/** A batch and its proofs on Hadoop's mini cluster. */
class HdfsIT {
  private static CleanRun clean;
  private static MiniDFSCluster cluster;
  private static RemoteFolder batch;

  @TempDir Path copy;

  @BeforeAll
  static void startHdfs(@TempDir Path work) throws IOException {
    clean = CleanRun.in(work);
    cluster =
        new MiniDFSCluster.Builder(new Configuration(), work.resolve("hdfs").toFile()).build();
    batch = folder("batch");
    batch.upload(clean.batch());
  }

  @AfterAll
  static void stopHdfs() {
    cluster.close();
  }

  @Test
  void provesResumesAndVerifies() throws IOException {
    RemoteFolder out = folder("proofs");
    prove(out).expect(0);
    out.delete(FileNames.MANIFEST);
    out.delete(FileNames.proof(1));
    out.damage(FileNames.proof(2));

    assertThat(prove(out).expect(0).keptShards()).containsExactlyInAnyOrder(0, 3);

    Commands.verify(out, clean.batch()).expect(0);
    clean.assertSameAs(out.download(copy));
  }

  @Test
  void provesAProgramWhileItRuns() throws IOException {
    BatchProgram.assertStreamsTo(folder("program"), copy, List.of());
  }

  @Test
  void holdsTheStateOfAService() throws IOException {
    ServedProgram.assertServesFrom(folder("state"), copy, List.of());
  }

  /** The name node takes a killed executor's file for open until its lease runs out. */
  @Test
  void replacesAProofThatAnotherClientLeftOpen() throws IOException {
    RemoteFolder out = folder("abandoned");
    prove(out).expect(0);
    out.delete(FileNames.MANIFEST);
    FSDataOutputStream abandoned =
        cluster.getNewFileSystemInstance(0).create(out.file(FileNames.proof(1)));
    abandoned.write(new byte[100]);
    abandoned.hflush();
    assertThat(cluster.getFileSystem().isFileClosed(out.file(FileNames.proof(1)))).isFalse();

    assertThat(prove(out).expect(0).keptShards()).containsExactlyInAnyOrder(0, 2, 3);

    clean.assertSameAs(out.download(copy));
  }

  @Test
  void resumesOnceAnExhaustedQuotaIsRaised() throws IOException {
    RemoteFolder out = folder("limited");
    DistributedFileSystem hdfs = cluster.getFileSystem();
    int folderClaimDigestAndOneProof = 4;
    hdfs.mkdirs(out.path());
    hdfs.setQuota(out.path(), folderClaimDigestAndOneProof, HdfsConstants.QUOTA_DONT_SET);

    prove(out, "--master=local[1]").expect(3, "quota");

    hdfs.setQuota(out.path(), HdfsConstants.QUOTA_RESET, HdfsConstants.QUOTA_DONT_SET);
    assertThat(prove(out).expect(0).keptShards()).isNotEmpty();
    clean.assertSameAs(out.download(copy));
  }

  @Test
  void oneOfSeveralRunsGetsAPlace() throws IOException {
    RemoteRaces.assertOneWinsEach(folder("races"));
  }

  @Test
  void anotherUserIsToldWhyItMayNotReadAnInput() throws IOException {
    Configuration hadoop = cluster.getFileSystem().getConf();
    HadoopFolder out = HadoopFolder.at(folder("private").toString(), hadoop);
    HadoopFolder work = new OutputFolder(out, "0".repeat(64)).makeWork();
    work.create("stdin", new byte[1]);
    PrivilegedAction<?> read = () -> HadoopFolder.at(work.uri(), hadoop).read("stdin", 1);

    assertThat(permission(work)).hasToString("rwx------");
    assertThat(permission(work.folder("stdin"))).hasToString("rw-------");
    assertThatThrownBy(() -> UserGroupInformation.createRemoteUser("worker").doAs(read))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("run the driver and the executors as that user");
  }

  private static FsPermission permission(HadoopFolder file) throws IOException {
    return cluster
        .getFileSystem()
        .getFileStatus(new org.apache.hadoop.fs.Path(file.uri()))
        .getPermission();
  }

  private static Outcome prove(RemoteFolder out, String... options) {
    return shardspark(
        List.of("prove", batch, "--out", out, "--device=cpu", "--conf=spark.task.maxFailures=2"),
        List.of(options));
  }

  private static RemoteFolder folder(String name) throws IOException {
    return RemoteFolder.at(cluster.getFileSystem(), "/" + name);
  }
}

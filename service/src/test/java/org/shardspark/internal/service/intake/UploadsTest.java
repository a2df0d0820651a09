package org.shardspark.internal.service.intake;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardspark.internal.service.access.Permit;
import org.shardspark.internal.service.access.Permits;
import org.shardspark.internal.storage.HadoopFolder;

class UploadsTest {
  private static final String FIRST = "0x" + "1".repeat(40);
  private static final byte[] EMPTY_INPUT = Zstd.compress(new byte[24]);

  private final Permits permits = new Permits(new byte[1]);
  @TempDir Path folder;

  @Test
  void aSignerMayLeaveOnlySoManyUnusedAndOnlyForAnHour() {
    Uploads uploads =
        new Uploads(HadoopFolder.at(folder.toUri(), new Configuration(false)), 24, List.of());
    IntStream.range(0, Uploads.MAX_UNUSED).forEach(i -> upload(uploads, FIRST));

    uploads.removeExpired(Instant.now());
    assertThatThrownBy(() -> upload(uploads, FIRST)).hasMessageContaining("too many uploads");
    upload(uploads, "0x" + "2".repeat(40));

    uploads.removeExpired(Instant.now().plus(Permits.LIFETIME).plusSeconds(1));
    assertThat(folder).isEmptyDirectory();
    upload(uploads, FIRST);
  }

  private void upload(Uploads uploads, String signer) {
    uploads.receive(
        permits.issue(Permit.Content.INPUT, signer, Instant.now()),
        new ByteArrayInputStream(EMPTY_INPUT),
        0);
  }
}

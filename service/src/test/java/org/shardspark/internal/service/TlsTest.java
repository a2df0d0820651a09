package org.shardspark.internal.service;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.github.luben.zstd.Zstd;
import com.google.protobuf.ByteString;
import io.grpc.CallOptions;
import io.grpc.Grpc;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.ClientCalls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.Test;
import org.shardspark.internal.service.access.Tls;
import org.shardspark.internal.service.front.Address;
import org.shardspark.internal.service.message.Artifact;
import org.shardspark.internal.service.message.NewArtifact;
import org.shardspark.internal.service.sdk.Call;
import org.shardspark.internal.storage.HadoopFolder;

class TlsTest extends ServiceFixture {
  private static final String PASSWORD = "password";

  @Test
  void bothPortsPresentTheCertificate() throws Exception {
    KeyStore store = selfSigned();
    HadoopFolder certificate = pem("CERTIFICATE", store.getCertificate("mykey").getEncoded());
    HadoopFolder stranger =
        pem(
            "PRIVATE KEY",
            KeyPairGenerator.getInstance("EC").generateKeyPair().getPrivate().getEncoded());
    HadoopFolder key =
        pem("PRIVATE KEY", store.getKey("mykey", PASSWORD.toCharArray()).getEncoded());
    assertThatThrownBy(() -> Tls.read(certificate, stranger))
        .hasMessageContaining("is not the key of");
    assertThatThrownBy(() -> Tls.read(key, certificate)).hasMessageContaining("both in PEM");
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(null, trust.getTrustManagers(), null);

    restart(
        Served.policy(
            new Address(InetAddress.getLoopbackAddress(), 0, 0, null, Tls.read(certificate, key)),
            BOTH,
            null));

    ManagedChannel channel =
        Grpc.newChannelBuilderForAddress(
                "127.0.0.1",
                served.address().port(),
                TlsChannelCredentials.newBuilder().trustManager(trust.getTrustManagers()).build())
            .build();
    NewArtifact asked =
        NewArtifact.newBuilder()
            .setType(Caller.INPUT_TYPE)
            .setSignature(ByteString.copyFrom(ALICE.sign(Call.ARTIFACT_TEXT.getBytes(US_ASCII))))
            .build();
    byte[] answer =
        ClientCalls.blockingUnaryCall(
            channel, Call.CREATE_ARTIFACT.method(), CallOptions.DEFAULT, asked.toByteArray());
    channel.shutdownNow();
    URI url = URI.create(Artifact.parseFrom(answer).getUploadUrl());
    HttpRequest upload =
        HttpRequest.newBuilder(url)
            .PUT(HttpRequest.BodyPublishers.ofByteArray(Zstd.compress(Caller.stdin(""))))
            .build();
    HttpClient https = HttpClient.newBuilder().sslContext(context).build();
    assertThat(url).hasScheme("https");
    assertThat(https.send(upload, HttpResponse.BodyHandlers.ofString()).statusCode())
        .isEqualTo(200);
    assertThatThrownBy(alice::nonce)
        .as("a call in the clear")
        .isInstanceOf(StatusRuntimeException.class);
  }

  private KeyStore selfSigned() throws Exception {
    Path file = folder.resolve("store.p12");
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("java.home") + "/bin/keytool", "-keystore", file.toString()));
    command.addAll(
        List.of(
            "-genkeypair -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass".split(" ")));
    command.add(PASSWORD);
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
    return KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray());
  }

  /** As an editor on Windows saves it. */
  private HadoopFolder pem(String label, byte[] der) throws IOException {
    String text =
        "\uFEFF-----BEGIN %1$s-----\r\n%2$s\r\n-----END %1$s-----\r\n"
            .formatted(label, Base64.getMimeEncoder().encodeToString(der));
    return Served.at(Files.writeString(Files.createTempFile(folder, "tls", ".pem"), text));
  }
}

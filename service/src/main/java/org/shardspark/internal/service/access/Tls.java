package org.shardspark.internal.service.access;

import io.grpc.util.CertificateUtils;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.SignatureException;
import java.security.cert.X509Certificate;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.apache.commons.io.input.BOMInputStream;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.FolderReader;
import org.shardspark.internal.storage.HadoopFolder;

/** The certificate and the key that both ports present. */
public record Tls(KeyManager keys, SSLContext context) {
  private static final int MAX_FILE_BYTES = 1 << 20;

  public static Tls read(HadoopFolder certificateFile, HadoopFolder keyFile) {
    try {
      X509Certificate[] chain = CertificateUtils.getX509Certificates(contents(certificateFile));
      PrivateKey key = CertificateUtils.getPrivateKey(contents(keyFile));
      if (chain.length == 0 || !belongsTo(key, chain[0])) {
        throw new BadInputException(
            "%s is not the key of the first certificate in %s. Check both paths."
                .formatted(keyFile, certificateFile));
      }
      KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
      store.load(null, null);
      store.setKeyEntry("service", key, new char[0], chain);
      KeyManagerFactory factory =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      factory.init(store, new char[0]);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(factory.getKeyManagers(), null, null);
      return new Tls(factory.getKeyManagers()[0], context);
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw new BadInputException(
          "%s and %s are not a certificate and its RSA or EC key, both in PEM. The key must begin with BEGIN PRIVATE KEY; 'openssl pkey -in KEY' converts others."
              .formatted(certificateFile, keyFile),
          e);
    }
  }

  private static boolean belongsTo(PrivateKey key, X509Certificate certificate)
      throws GeneralSecurityException {
    if (!key.getAlgorithm().equals(certificate.getPublicKey().getAlgorithm())) {
      return false;
    }
    Signature scheme =
        Signature.getInstance(
            key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : "SHA256withRSA");
    scheme.initSign(key);
    byte[] signature = scheme.sign();
    scheme.initVerify(certificate.getPublicKey());
    try {
      return scheme.verify(signature);
    } catch (SignatureException ofAnotherLength) {
      return false;
    }
  }

  private static InputStream contents(HadoopFolder file) {
    return new ByteArrayInputStream(
        new FolderReader(file.parent(), "Check --tls-cert and --tls-key.")
            .parse(
                file.name(),
                input ->
                    BOMInputStream.builder()
                        .setInputStream(input)
                        .get()
                        .readNBytes(MAX_FILE_BYTES)));
  }
}

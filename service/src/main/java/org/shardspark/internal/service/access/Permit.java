package org.shardspark.internal.service.access;

import java.time.Instant;

/**
 * A signer's right to upload one file.
 *
 * @param token the secret that ends the upload's URL and its URI
 * @param id that of the request which the upload is to become. So a repeated call finds its request
 */
public record Permit(String token, Content content, String signer, Instant expiry, String id) {
  public enum Content {
    ELF,
    INPUT
  }
}

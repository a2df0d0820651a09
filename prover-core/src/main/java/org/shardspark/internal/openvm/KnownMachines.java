package org.shardspark.internal.openvm;

import java.util.Map;
import org.shardspark.internal.hash.Digest;

/** The virtual machines that a verifier accepts without being told. */
final class KnownMachines {
  /** OpenVM's pre-hash by the digest of the machine file, for the stacking heights 19 to 24. */
  private static final Map<String, String> PRE_HASHES =
      Map.of(
          "2d5ba35d66a47bf9dcf2d4ec6cfcc1e417761bfef9a6e2f0f2f78a4ba6cb20f1",
          "2b5c7c050a172908157896bf24444bd641fa94d0046a8bea3af918d7758f0d62",
          "b2baf256e83daa669452c21bd92182957fb59168a5c0e244a121056e3cc23911",
          "590e91e51b7f5a8f2ccb33b46eee89ab621b643e293f109428bd40be6ee9012c",
          "afb85b1e18ee95797b7bcf97e0b46aa5ef2885bc268913fefafbde85b99daf0c",
          "2922c94043d11eb8544ab4d02a51174b366ffb0e1cd7a45d1857e76953833d88",
          "5acca95c82cf2d099ce45b7386acf46483636b68382d8a666e6406d4b17e7480",
          "6fa722bc28b6744029da7fbf30c06c19481be30024bbc6cc2d81b0bf618ad034",
          "4aae9cbecf4b50b1415bb51b192813fde1d04dc34fbffca9edb65e4aa785e70e",
          "6554c60b74f08fb3419eea412ed2e5a004abecd818d042ac2a379245083ebe29",
          "af026fadfd104db5850aadac0fcfcbaa17a15d63f10d2eb400681224a2ff81fb",
          "6b4d23d94e18ea6551cba42a51f6b32f10074f9569bca40b6f9a888b1ad58698");

  private KnownMachines() {}

  static boolean has(String machineDigest, Digest preHash) {
    return preHash.toString().equals(PRE_HASHES.get(machineDigest));
  }

  static boolean hasPreHash(Digest preHash) {
    return PRE_HASHES.containsValue(preHash.toString());
  }
}

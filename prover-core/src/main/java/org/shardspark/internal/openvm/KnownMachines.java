package org.shardspark.internal.openvm;

import java.util.Map;
import org.shardspark.internal.hash.Digest;

/** The virtual machines that a verifier accepts without being told. */
public final class KnownMachines {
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

  /** The same at the default height 24, with each set of the extensions that have no moduli. */
  private static final Map<String, String> EXTENDED_PRE_HASHES =
      Map.of(
          // keccak
          "1871cabcf58a42196f0587df7c0fb24e1bfba6cb4ab09dbcdfa8add80a9d640a",
          "42dd6507662205cb0bd2da6d32c6072716ddf69c6e8dd5bd17212a685fe90245",
          // sha2
          "61cc69f9f7cbbb3048f5899839d99d287b9ab75bd3eab1a8f79d76c6a2dba459",
          "65bfef85221363441d877aa63735edb276d827056499debd0e588959746d04bb",
          // bigint
          "5d5db9074af3ebe2ed8cef00dc02109be6328bb1f2135f18a9a63624949067f0",
          "57c3e1ce4348bd890203adb82e64505e237d2fb1239770da1c6b1d9b13ebbe41",
          // keccak, sha2
          "c4c3ed87a0ab3600f290e3554d9dbce478fe04dccbeb475ebdbe74b9532d620a",
          "4bd9149336fc91870264241e5d0e873674de3fee6dab0b5231481c900325c044",
          // keccak, bigint
          "d5313f8f5b98f3ea1811f20ddd273377498b6299e81c682333fc774f700e32a0",
          "3794695b56f3c8fc092bd64819da39f60c6593584d79ac0c2572d61c4e2928f5",
          // sha2, bigint
          "900bc6daa31c3e5bd4786670644093de1253ab740b926bc7f968be3aba7f2ed7",
          "0729870c695404023fc040fb444ce532612d474912b03ef51fa31b476ddbc3e8",
          // keccak, sha2, bigint
          "8c82ab9f0f63d3fd1f182619f5b73c1c693e26f7337132e5eaa6e2198d1f2c5a",
          "225a482a2ca929412331fadc2dbec11363908c9a42e7bf0f10bdc51d361d1782");

  private KnownMachines() {}

  public static boolean has(String machineDigest, Digest preHash) {
    return preHash
        .toString()
        .equals(PRE_HASHES.getOrDefault(machineDigest, EXTENDED_PRE_HASHES.get(machineDigest)));
  }

  static boolean isOfDefaultMachine(Digest preHash) {
    return PRE_HASHES.containsValue(preHash.toString());
  }
}

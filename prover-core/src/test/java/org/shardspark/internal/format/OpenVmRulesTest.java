package org.shardspark.internal.format;

import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Machines and keys that are intact, but that the prover could not take. */
class OpenVmRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "logSkip":2                 | "logSkip":1             | logSkip is 1, outside 2 to 5
          "logSkip":2                 | "logSkip":6             | logSkip is 6, outside 2 to 5
          "logStackingHeight":10      | "logStackingHeight":1   | logStackingHeight is 1, outside 2 to 25
          "logStackingHeight":10      | "logStackingHeight":26  | logStackingHeight is 26, outside 2 to 25
          "logStackingHeight":10      | "logStackingHeight":8   | the number of rounds in queries is 3, outside 1 to 2
          "logBlowup":1               | "logBlowup":0           | logBlowup is 0, outside 1 to 24
          "logBlowup":1               | "logBlowup":17          | logStackingHeight is 10, outside 2 to 9
          "maxStackedWidth":4096      | "maxStackedWidth":0     | maxStackedWidth is 0
          "maxDegree":3               | "maxDegree":1           | maxDegree is 1, outside 2 to 8
          "maxDegree":3               | "maxDegree":9           | maxDegree is 9, outside 2 to 8
          "logFolding":3              | "logFolding":0          | logFolding is 0, outside 1 to 5
          "logFolding":3              | "logFolding":6          | logFolding is 6, outside 1 to 5
          "queries":[10,4,2]          | "queries":[]            | the number of rounds in queries is 0, outside 1 to 3
          "queries":[10,4,2]          | "queries":[10,0,2]      | queries of round 1 is 0, outside 1 to 1024
          "queries":[10,4,2]          | "queries":[10,4,1025]   | queries of round 2 is 1025
          "listSizes":[0,3,3]         | "listSizes":[0,3]       | one entry for each of the 3 rounds
          "lookupGrindingBits":2      | "lookupGrindingBits":25 | lookupGrindingBits is 25, outside 0 to 24
          "batchGrindingBits":3       | "batchGrindingBits":25  | batchGrindingBits is 25, outside 0 to 24
          "foldGrindingBits":2        | "foldGrindingBits":25   | foldGrindingBits is 25, outside 0 to 24
          "queryGrindingBits":1       | "queryGrindingBits":25  | queryGrindingBits is 25, outside 0 to 24
          "maxLookups":1073741824     | "maxLookups":0          | maxLookups is 0
          "logMaxTuple":7             | "logMaxTuple":11        | logMaxTuple is 11, outside 0 to 10
          "logMaxTuple":7             | "logMaxTuple":6         | of chip SelfInteraction-11 has more than 63 values
          "chain":"none"              | "chain":"sp1-riscv"     | /chain must be one of [none, openvm-segments]
          "coefficients":[0,          | "coefficients":[        | one coefficient for each chip
          "name":"DummyInteraction-1" | "name":"Fibonacci"      | chip Fibonacci is repeated
          "mainWidth":2               | "mainWidth":0           | mainWidth of chip Fibonacci is 0
          "cachedWidths":[1]          | "cachedWidths":[1,1]    | has 2 cached columns
          "cachedWidths":[1]          | "cachedWidths":[1,0]    | has an empty cached part
          "publicValues":3            | "publicValues":4097     | publicValues of chip Fibonacci is 4097
          "publicValues":3            | "publicValues":2        | node 18 of chip Fibonacci reads a public value
          "readsNext":true            | "readsNext":false       | node 10 of chip Fibonacci reads the next row
          "bus":0                     | "bus":65536             | has a bus above 65535
          "send":true                 | "send":false            | is a receive
          "values":[0]                | "values":[2]            | names a node that does not exist
          ["mainNext",1]              | ["mainNext",2]          | node 14 of chip Fibonacci reads a column that does not exist
          ["const",2013265920]        | ["const",2013265921]    | is outside the field
          ["mul",17,19]               | ["mul",16,16]           | constraint 4 of chip Fibonacci has a degree above 3
          """)
  void aMachinePastTheLimitsIsRefused(String old, String replacement, String cause)
      throws IOException {
    EditedFolder.mixture()
        .withMachine(old, replacement)
        .assertRefusalOf(FileNames.MACHINE)
        .contains(cause);
  }

  @Test
  void aLookupMayHaveTheMachinesDegreeAndASelectorCountsAsOne() throws IOException {
    String product =
        "[\"mul\",1,2]],\"constraints\":[],\"lookups\":[{\"bus\":0,\"send\":true,\"multiplicity\":";
    String cubic =
        product.replace("[\"mul\",1,2]", "[\"lastRow\"],[\"mul\",2,3],[\"mul\",4,3],[\"mul\",5,3]");

    assertThatCode(EditedFolder.mixture().withMachine(product + 3, cubic + 5)::read)
        .doesNotThrowAnyException();
    EditedFolder.mixture()
        .withMachine(product + 3, cubic + 6)
        .assertRefusalOf(FileNames.MACHINE)
        .contains("lookup 0 of chip DummyInteraction-2 has a degree above 3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "required":true                   | "required":false                  | chip Program must be required
          "cachedWidths":[9]                | "cachedWidths":[]                 | chip Program must hold the program in a cached part
          "publicValues":4                  | "publicValues":5                  | chip VmConnector must have 4 public values
          "publicValues":16                 | "publicValues":17                 | chip MemoryMerkle must have 16 public values
          "publicValues":0,"required":false | "publicValues":1,"required":false | must have 0 public values
          """)
  void aChainNeedsItsChips(String old, String replacement, String cause) throws IOException {
    EditedFolder.openVmExample()
        .withMachine("publicValueNames", "theConnectorsAreLeftOut")
        .withMachine("publicValueNames", "theTreesAreLeftOut")
        .withMachine(old, replacement)
        .assertRefusalOf(FileNames.MACHINE)
        .contains(cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "version":1                 | "version":2                        | it has version 2
          "preHash":[1682012551,      | "preHash":[                        | /preHash must be a list of 8 elements
          "preHash":[1682012551       | "preHash":[2013265921              | /preHash/0 must be below 2013265921
          "chip":"DummyInteraction-3" | "chip":"Other"                     | are not of the machine's chips
          "chip":"DummyInteraction-3" | "chip":"SelfInteraction-6"         | in their order
          "chip":"DummyInteraction-3" | "chip":"DummyInteraction-4"        | is repeated
          "chip":"DummyInteraction-3" | "chip":"Fibonacci"                 | which has no fixed columns
          "logHeight":5               | "logHeight":11                     | logHeight of chip FibonacciSelector is 11, outside 0 to 10
          "roots":[                   | "roots":[[0,0,0,0,0,0,0,0],        | has 2 roots in place of 1
          "commitments":[             | "commitments":[],"rest":[          | it has no commitment for chip FibonacciSelector
          "version":1                 | "version":1,"startPc":0            | only one of startPc and memoryRoot
          "version":1                 | "version":1,"startPc":0,"memoryRoot":[0,0,0,0,0,0,0,0] | if the machine has a chain, and only then
          """)
  void aKeyMustFitItsMachine(String old, String replacement, String cause) throws IOException {
    EditedFolder.mixture().withKey(old, replacement).assertRefusalOf(FileNames.KEY).contains(cause);
  }

  @Test
  void aChainsKeyHasItsStartAndItsProgram() throws IOException {
    EditedFolder.openVmExample()
        .withKey("startPc", "pc")
        .withKey("memoryRoot", "root")
        .assertRefusalOf(FileNames.KEY)
        .contains("it must have startPc and memoryRoot");
    EditedFolder.openVmExample()
        .withKey("\"commitments\":", "\"commitments\":[],\"rest\":")
        .assertRefusalOf(FileNames.KEY)
        .contains("it has no commitment for chip Program");
  }
}

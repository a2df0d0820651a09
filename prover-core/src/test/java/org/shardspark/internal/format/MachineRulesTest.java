package org.shardspark.internal.format;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MachineRulesTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "sp1"                   | "other"                   | /system must be one of [openvm, sp1]
          "none"                  | "other"                   | /chain must be one of [none, sp1-riscv]
          "none"                  | "sp1-riscv"               | the number of public values is 3, outside 160
          "maxLogRows": 4         | "maxLogRows": 29          | maxLogRows is 29, outside 2 to 28
          "logStackingHeight": 3  | "logStackingHeight": 21   | logStackingHeight is 21, outside 1 to 20
          "logBlowup": 2          | "logBlowup": 22           | logStackingHeight is 3, outside 1 to 2
          "logBlowup": 2          | "logBlowup": 0            | logBlowup is 0
          "queries": 6            | "queries": 0              | queries is 0
          "lookupGrindingBits": 4 | "lookupGrindingBits": 25  | lookupGrindingBits is 25
          "batchGrindingBits": 3  | "batchGrindingBits": 25   | batchGrindingBits is 25
          "queryGrindingBits": 5  | "queryGrindingBits": 25   | queryGrindingBits is 25
          "used": 2               | "used": 4                 | the number of public values used is 4
          "longestTuple": 2       | "longestTuple": 1024      | longestTuple is 1024
          "name": "Cube"          | "name": ""                | the length of a chip's name is 0
          "name": "Idle"          | "name": "Cube"            | chip Cube is repeated or is not sorted
          "name": "Cube"          | "name": "cube"            | chip Idle is repeated or is not sorted
          "mainWidth": 4          | "mainWidth": 0            | mainWidth of chip Cube is 0
          "mainWidth": 4          | "mainWidth": 262144       | the number of columns is 262148
          "preprocessedWidth": 2  | "preprocessedWidth": 0    | no chip has preprocessed columns
          "clusters": [           | "clusters": [], "rest": [ | it has no cluster
          ["Cube", "Square"]      | ["Cube", "Circle"]        | a cluster has the unknown chip Circle
          """)
  void aMachinePastTheLimitsIsRefused(String old, String replacement, String cause)
      throws IOException {
    assertRefused(old, replacement, cause);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ["neg", 7]          | ["inv", 7]            | /chips/0/air/nodes/8/0 must be one of [add, const
          ["neg", 7]          | []                    | a list that starts with an operation
          ["neg", 7]          | ["neg"]               | the operation takes more arguments
          ["neg", 7]          | ["neg", 7, 7]         | the operation takes no more arguments
          ["neg", 7]          | ["neg", 8]            | node 8 of chip Cube reads a node that does not come before
          ["add", 6, 4]       | ["add", 6, 9]         | node 7 of chip Cube reads a node that does not come before
          ["neg", 7]          | ["mainNext", 0]       | node 8 of chip Cube is mainNext, which SP1 does not have
          ["neg", 7]          | ["firstRow"]          | node 8 of chip Cube is firstRow, which SP1 does not have
          ["neg", 7]          | ["mul", 7, 7]         | constraint 0 of chip Cube has a degree above 3
          ["const", 5]        | ["const", 2130706433] | node 1 of chip Idle is outside the field
          ["const", 5]        | ["const", -1]         | /chips/1/air/nodes/1/1 must be zero or more
          ["main", 3]         | ["main", 4]           | node 3 of chip Cube reads a column that does not exist
          ["preprocessed", 1] | ["preprocessed", 2]   | node 1 of chip Square reads a column that does not exist
          ["public", 0]       | ["main", 0]           | node 0 of the public values reads a column
          ["public", 0]       | ["public", 3]         | reads a public value that does not exist
          [9, 3]              | [9, 10]               | constraint 1 of chip Cube names a node that does not exist
          "bus": 7            | "bus": 2130706433     | lookup 0 of the public values has a bus outside the field
          "send": true        | "send": 1             | /send must be true or false
          "values": [0, 1]    | "values": [0, 1, 1]   | lookup 0 of the public values has more than 2 values
          "values": [0, 1]    | "values": [0, 5]      | lookup 0 of the public values names a node that does not
          "multiplicity": 5   | "multiplicity": 6     | lookup 0 of chip Cube is not affine in the row
          "multiplicity": 5   | "multiplicity": 4     | lookup 0 of chip Cube reads a public value
          """)
  void aWrongNodeConstraintOrLookupIsNamed(String old, String replacement, String cause)
      throws IOException {
    assertRefused(old, replacement, cause);
  }

  @Test
  void sendsComeBeforeReceives() throws IOException {
    String send = "{\"bus\": 7, \"send\": true, \"multiplicity\": 0, \"values\": []}";
    String lookups = "\"lookups\": [" + send.replace("true", "false") + ", " + send + "]";

    assertRefused("\"lookups\": []", lookups, "lookup 1 of chip Idle is a send after a receive");
  }

  private static void assertRefused(String old, String replacement, String cause)
      throws IOException {
    EditedFolder.cubes()
        .withMachine(old, replacement)
        .assertRefusalOf(FileNames.MACHINE)
        .contains(cause);
  }
}

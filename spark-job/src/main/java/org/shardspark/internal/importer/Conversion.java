package org.shardspark.internal.importer;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.format.Manifest;
import org.shardspark.internal.table.BadCell;
import org.shardspark.internal.table.Cells;
import org.shardspark.internal.table.Header;
import org.shardspark.internal.table.Rows;
import org.shardspark.internal.table.Source;

/** Turns one part of a table into blocks, a few megabytes at a time. */
final class Conversion implements AutoCloseable {
  static final int BYTES_AT_A_TIME = 4 << 20;

  /** A row's place is its part's index above so many bits of its index in the part. */
  private static final int ROW_BITS = 40;

  private final int number;
  private final Input input;
  private final Rows rows;
  private final long[] keys;
  private long place;
  private int column;
  private boolean ended;

  /** {@code number} is that of the input. */
  Conversion(int number, Input input, Source.Part part) {
    this.number = number;
    this.input = input;
    this.rows = input.blaming(part.rows());
    this.keys = new long[input.keyCount()];
    this.place = (long) part.index() << ROW_BITS;
  }

  /** None after the last row. */
  List<Block> next() {
    return input.blaming(this::convert);
  }

  @Override
  public void close() {
    rows.close();
  }

  private List<Block> convert() {
    Map<Integer, Block.Builder> byShard = new HashMap<>();
    int rowBytes = Block.rowBytes(input);
    try {
      for (int bytes = 0; bytes < BYTES_AT_A_TIME && advance(); bytes += rowBytes) {
        readKeys();
        Block.Builder block = byShard.computeIfAbsent(readShard(), s -> new Block.Builder(number));
        putRow(block.room(rowBytes));
      }
    } catch (BadCell e) {
      throw new BadInputException(
          "%s, column %s: %s"
              .formatted(describeRow(), Header.quote(input.wanted().get(column)), e.getMessage()),
          e);
    }
    return byShard.entrySet().stream().map(each -> each.getValue().build(each.getKey())).toList();
  }

  private boolean advance() {
    ended = ended || !rows.next();
    return !ended;
  }

  private void readKeys() {
    keys[0] = place++;
    for (column = 0; column < input.order().size(); column++) {
      keys[column] = rows.cell(column);
    }
  }

  private int readShard() {
    if (input.shardColumn() == null) {
      return 0;
    }
    long shard = rows.cell(column);
    if (shard < 0 || shard >= Manifest.MAX_SHARDS) {
      throw new BadCell(
          "%s is no shard. Number them from 0, with no gap, and below %s."
              .formatted(shard, Manifest.MAX_SHARDS));
    }
    column++;
    return (int) shard;
  }

  private void putRow(ByteBuffer target) {
    for (long key : keys) {
      target.putLong(key);
    }
    for (int end = column + input.columns().size(); column < end; column++) {
      target.putInt(Cells.element(input.field(), rows.cell(column)));
    }
  }

  private String describeRow() {
    int known = Math.min(column, input.order().size());
    return rows.place()
        .orElse(known == 0 ? "A row" : "The row with " + input.describeKeys(known, i -> keys[i]));
  }
}

package org.shardspark.internal.table;

import java.math.BigDecimal;
import java.math.BigInteger;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.shardspark.internal.failure.BadInputException;

/** {@link Cells} for one of Parquet's types. */
interface ParquetCell {
  /** Of a value that is not null. */
  long read(ColumnReader values);

  static ParquetCell of(TableFile file, Type field) {
    if (!field.isPrimitive() || field.isRepetition(Type.Repetition.REPEATED)) {
      throw new BadInputException(
          "%s has lists or records in column %s. Give each value a column of its own."
              .formatted(file, Header.quote(field.getName())));
    }
    PrimitiveType type = field.asPrimitiveType();
    LogicalTypeAnnotation meaning = type.getLogicalTypeAnnotation();
    if (meaning instanceof DecimalLogicalTypeAnnotation decimal) {
      return values ->
          Cells.ofDecimal(
              new BigDecimal(unscaled(type.getPrimitiveTypeName(), values), decimal.getScale()));
    }
    if (LogicalTypeAnnotation.stringType().equals(meaning)) {
      return values -> TextCells.read(values.getBinary().toStringUsingUTF8());
    }
    if (meaning instanceof IntLogicalTypeAnnotation integer && !integer.isSigned()) {
      return type.getPrimitiveTypeName() == PrimitiveTypeName.INT32
          ? values -> Integer.toUnsignedLong(values.getInteger())
          : values -> Cells.ofUnsigned(values.getLong());
    }
    return meaning == null || meaning instanceof IntLogicalTypeAnnotation
        ? plain(type.getPrimitiveTypeName())
        : refusing(meaning);
  }

  private static ParquetCell plain(PrimitiveTypeName type) {
    return switch (type) {
      case INT32 -> ColumnReader::getInteger;
      case INT64 -> ColumnReader::getLong;
      case BOOLEAN -> values -> values.getBoolean() ? 1 : 0;
      case FLOAT -> values -> Cells.ofFloat(values.getFloat());
      case DOUBLE -> values -> Cells.ofDouble(values.getDouble());
      default -> refusing(type);
    };
  }

  private static BigInteger unscaled(PrimitiveTypeName type, ColumnReader values) {
    return switch (type) {
      case INT32 -> BigInteger.valueOf(values.getInteger());
      case INT64 -> BigInteger.valueOf(values.getLong());
      default -> new BigInteger(values.getBinary().getBytes());
    };
  }

  private static ParquetCell refusing(Object type) {
    return values -> {
      throw Cells.wrongType(type);
    };
  }
}

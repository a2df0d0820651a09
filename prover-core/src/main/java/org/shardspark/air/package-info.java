/**
 * Builds the machine of an own AIR: tables whose rows satisfy polynomial constraints, and look each
 * other up on buses. It needs no Spark.
 *
 * <pre>{@code
 * Machine.Builder builder = Machine.builder("Squares of bytes");
 *
 * Chip squares = builder.chip("squares");
 * Column x = squares.column("x");
 * Column y = squares.column("y");
 * squares.assertZero("y is the square", y.minus(x.times(x)));
 * squares.send("x is a byte", "bytes", Expression.constant(1), List.of(x));
 *
 * Chip bytes = builder.chip("bytes");
 * bytes.receive("table", "bytes", bytes.column("uses"), List.of(bytes.preprocessedColumn("value")));
 *
 * builder.build().save(Path.of("machine.json"));
 * }</pre>
 */
package org.shardspark.air;

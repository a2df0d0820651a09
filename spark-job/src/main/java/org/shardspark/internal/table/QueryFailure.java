package org.shardspark.internal.table;

import static org.shardspark.internal.report.Failure.sentence;

import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.shardspark.internal.failure.BadInputException;
import org.shardspark.internal.report.SystemException;

/** Whose fault it is when a job over a user's DataFrame fails. */
public final class QueryFailure {
  /**
   * SQL's class of faults in the data, such as a cast that fails. A retry would meet them again.
   */
  private static final String DATA_EXCEPTION = "22";

  private QueryFailure() {}

  public static RuntimeException of(String work, Exception thrown) {
    for (Throwable cause : ExceptionUtils.getThrowableList(thrown)) {
      if (cause instanceof SparkThrowable sql
          && String.valueOf(sql.getSqlState()).startsWith(DATA_EXCEPTION)) {
        return new BadInputException(
            "The DataFrame cannot be computed: " + sentence(cause), thrown);
      }
    }
    // Scala's futures wrap an Error in an exception that says only "Boxed Exception".
    Throwable root = ExceptionUtils.getRootCause(thrown);
    String cause = root instanceof Error ? root + "." : sentence(thrown);
    return new SystemException(work + " has failed: " + cause, thrown);
  }
}

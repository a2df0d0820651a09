package org.shardspark.internal.field.wide;

/** How a field element x is stored: as x, or as x·2^256. */
public enum Form {
  CANONICAL,
  MONTGOMERY
}

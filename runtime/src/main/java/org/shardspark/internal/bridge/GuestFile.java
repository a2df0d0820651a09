package org.shardspark.internal.bridge;

import org.shardspark.internal.format.Folder;

/**
 * A guest's program or input, where the bridge's caller can read it.
 *
 * @param shownName what messages call it
 */
public record GuestFile(Folder folder, String name, String shownName) {}

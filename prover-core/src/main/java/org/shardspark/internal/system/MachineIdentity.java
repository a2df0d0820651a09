package org.shardspark.internal.system;

import java.util.List;

/**
 * One of OpenVM's virtual machines, whatever program it runs.
 *
 * @param digest of its file
 * @param preHash OpenVM's hash of its own key, which starts every transcript
 */
public record MachineIdentity(String digest, List<Integer> preHash) {}

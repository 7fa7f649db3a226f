package dev.coppice.metadata;

import java.util.BitSet;

/**
 * Names some blocks in a file of the scan cache, which numbers the blocks of all its source files in one series.
 *
 * @param database the generated name under which the engine has the file open
 * @param count how many blocks the file has
 * @param bytes about how large the needed columns of the chosen blocks are, compressed
 */
public record CachedBlocks(String database, BitSet chosen, int count, long bytes) {}

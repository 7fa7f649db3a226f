package dev.coppice.metadata;

import java.io.Serializable;
import java.util.BitSet;

/**
 * Selects some blocks of a file, by their places in {@link FileStatistics#blocks()}. Nobody changes the set afterwards.
 */
public record FileBlocks(DataFile file, BitSet blocks) implements Serializable {}

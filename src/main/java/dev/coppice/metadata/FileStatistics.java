package dev.coppice.metadata;

import java.util.List;

/** Gives the statistics of a whole file, and those of each of its blocks. */
public interface FileStatistics extends Statistics {

    /** In row order. A block is a run of rows whose pages start at the same row in every column. */
    List<? extends Statistics> blocks();
}

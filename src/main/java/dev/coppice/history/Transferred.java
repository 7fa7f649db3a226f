package dev.coppice.history;

/** Counts what a load, an export or a copy moved: the user's files and their size, and the table's rows and theirs. */
public record Transferred(long files, long fileBytes, long rows, long logicalBytes, long badRows) {}

package dev.coppice.resource;

import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Table;

/**
 * Tells what the restore of an earlier version does to a table.
 *
 * @param undone how many changes it undoes
 * @param firstUndone the oldest of them
 * @param expiredRows those that come back only for the partition expiration to take them
 */
public record Restoration(Table present, Table restored, long undone, Revision firstUndone, long expiredRows) {}

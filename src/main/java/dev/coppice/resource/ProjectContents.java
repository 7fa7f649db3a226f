package dev.coppice.resource;

import dev.coppice.bucket.Buckets;
import org.jspecify.annotations.Nullable;

/**
 * Counts what a project holds.
 *
 * @param bytes the logical size of its tables
 * @param bucket null if it has none of its own
 */
public record ProjectContents(
        long datasets, long tables, long views, long routines, long bytes, Buckets.@Nullable Usage bucket) {}

package dev.coppice.metadata;

import dev.coppice.common.id.ProjectId;
import java.time.Instant;

/**
 * Describes a project itself, without its datasets.
 *
 * @param bucketTaken whether a bucket had its name before it did, which is then not the project's
 */
public record Project(ProjectId id, String name, Instant created, boolean bucketTaken) {}
